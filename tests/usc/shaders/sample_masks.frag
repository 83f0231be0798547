#version 460
//! vertex = "level_triangle.vert"
//! samples = 4
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() {
  gl_SampleMask[0] = gl_SampleMaskIn[0] & 0xb6d >> int(gl_FragCoord.x) % 9;
  target = vec4(gl_FragCoord.xy, 1, 1);
}
