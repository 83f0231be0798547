#version 450
#include "include/view.glsl"
//! vertices = 6
//! instances = 24
layout(location = 0) in vec4 centre;  //! centre = attribute("rgba16f", floats(96, -1, 1), instanced=1)
layout(location = 1) in vec4 paint;  //! paint = attribute("rgba8", floats(96), instanced=1)
layout(location = 0) noperspective out vec2 corner;
layout(location = 1) flat out vec4 tint;
const vec2 CORNERS[6] = {{-1, -1}, {1, -1}, {-1, 1}, {-1, 1}, {1, -1}, {1, 1}};

void main() {
  corner = CORNERS[gl_VertexIndex];
  precise vec4 placed = transform(view_projection, vec4(centre.xyz, 1));
  placed.xy += corner * (0.75 + 0.25 * centre.w);
  gl_Position = placed;
  tint = paint;
}
