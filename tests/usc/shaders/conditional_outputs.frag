#version 460
//! vertex = "triangle.vert"
layout(location = 0) in vec4 colours[3];
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() {
  target = vec4(0.25);
  if (gl_FragCoord.x < 6) return;
  for (int i = 0; i < int(gl_FragCoord.y) % 4; ++i) target.xy += colours[i].zw;
  if (gl_FragCoord.x > 14) target = target.wzyx;
}
