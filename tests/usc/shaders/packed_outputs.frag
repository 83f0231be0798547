#version 460
// All eight pixel output registers.
//! vertex = "triangle.vert"
layout(location = 0) in vec4 colours[3];
layout(location = 0) out vec4 unorm8;
layout(location = 1) out vec4 snorm8;   //! snorm8 = target("rgba8_snorm")
layout(location = 2) out vec4 unorm16;  //! unorm16 = target("rgba16")
layout(location = 3) out vec4 snorm16;  //! snorm16 = target("rgba16_snorm")
layout(location = 4) out vec4 halves;   //! halves = target("rgba16f")

void main() {
  unorm8 = colours[0] * 2 - 0.5;
  snorm8 = colours[1] * 3 - 1.5;
  unorm16 = colours[2];
  snorm16 = -colours[0];
  halves = colours[1] * 100;
}
