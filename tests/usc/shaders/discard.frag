#version 460
//! vertex = "triangle.vert"
layout(location = 0) in vec4 colours[3];
layout(location = 0) out vec4 target;

void main() {
  if ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) % 3 == 0) discard;
  target = colours[0];
}
