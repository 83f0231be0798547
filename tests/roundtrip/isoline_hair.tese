#version 450
// Strands beside a cubic guide, drawn as lines.
#include "include/view.glsl"
#include "include/tessellation.glsl"
layout(isolines, equal_spacing) in;
layout(location = 0) in vec4 guide[];
layout(location = 0) out vec4 paint;

void main() {
  float along = float(step_of(gl_TessCoord.x, 8)) * 0.125;
  int strand = step_of(gl_TessCoord.y, 12);
  vec4 points[4] = {guide[0], guide[1], guide[2], guide[3]};
  for (int left = 3; left > 0; --left) {
    for (int i = 0; i < left; ++i) points[i] = blend(points[i], points[i + 1], along);
  }
  precise vec4 placed = points[0] + vec4(float(strand) * 0.046875, 0, 0, 0);
  gl_Position = transform(view_projection, placed);
  paint = vec4(0.3 + 0.6 * along, gl_TessCoord.y, 0.15 * gl_PrimitiveID, 1);
}
