#version 450
// Point mode. A cluster's stars share a colour, since they come in no fixed order.
#include "include/tessellation.glsl"
layout(quads, fractional_odd_spacing, point_mode) in;
layout(location = 0) in vec4 ends[];
layout(location = 1) patch in vec4 glow;
layout(location = 0) out vec4 paint;

void main() {
  vec2 at = vec2(step_of(gl_TessCoord.x, 15), step_of(gl_TessCoord.y, 15)) * 0.03125;
  precise vec2 placed = ends[0].xy * 0.75 + at.x * ends[1].xy + at.y * ends[1].zw;
  gl_Position = vec4(placed, 0.5, 1.25);
  gl_PointSize = 1;
  paint = glow;
}
