#version 450
// Streams a waving strip out for later passes, with no geometry shader, as it draws it.
#include "include/view.glsl"
//! vertices = 90
//! instances = 2
layout(location = 0) in vec4 gust;  //! gust = attribute("rgba16f", floats(360, -0.2, 0.2))
out gl_PerVertex { vec4 gl_Position; };
//! xfb_buffer2 = zero_floats(4096)
layout(location = 0, xfb_buffer = 2, xfb_offset = 0) out vec4 paint;
//! xfb_buffer0 = floats(4096)
layout(location = 1, xfb_buffer = 0, xfb_offset = 4, xfb_stride = 20) out vec3 world;

void main() {
  precise vec3 placed = vec3(float(gl_VertexIndex >> 1) * 0.0625 - 1.375, gl_VertexIndex & 1, 0);
  placed += vec3(0, gust.y - float(gl_InstanceIndex) * 1.25, gust.z);
  world = placed;
  paint = vec4(0.5 + gust.xyz * 2, 1);
  gl_Position = transform(view_projection, vec4(placed, 1));
}
