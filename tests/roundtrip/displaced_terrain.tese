#version 450
// The height is a sum of two profiles, so each cell is flat whichever way it is cut.
#include "include/view.glsl"
#include "include/tessellation.glsl"
layout(quads, equal_spacing, ccw) in;
layout(binding = 1) uniform sampler2D ridges;  //! ridges = texture("rg16f", 64, 1, high=0.9)
layout(location = 0) in vec4 corner[];
layout(location = 1) patch in int detail;
layout(location = 0) out vec4 ground;

void main() {
  vec2 at = vec2(step_of(gl_TessCoord.x, 8), step_of(gl_TessCoord.y, 8)) * 0.125;
  precise vec4 placed = blend(blend(corner[0], corner[1], at.x), blend(corner[2], corner[3], at.x), at.y);
  ivec2 texel = ivec2((placed.xz + 3) * 24 + 0.5) % 64;
  placed.y += texelFetch(ridges, ivec2(texel.x, 0), 0).x * 0.5;
  placed.y += texelFetch(ridges, ivec2(texel.y, 0), 0).y;
  gl_Position = transform(view_projection, placed);
  ground = vec4(placed.xyz, detail);
}
