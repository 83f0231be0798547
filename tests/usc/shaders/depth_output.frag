#version 460
//! vertex = "triangle.vert"
//! depth = True
layout(location = 0) in vec4 colours[3];
layout(location = 0) out vec4 target;

void main() {
  if (gl_FragCoord.y < 3) discard;
  gl_FragDepth = gl_FragCoord.x > 12 ? colours[0].x : 1 - gl_FragCoord.z;
  target = colours[1];
}
