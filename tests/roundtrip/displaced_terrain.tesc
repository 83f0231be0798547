#version 450
// Cuts near patches finer, and drops those that are out of sight.
#include "include/view.glsl"
layout(vertices = 4) out;
layout(location = 0) in vec4 point[];
layout(location = 0) out vec4 corner[];
layout(location = 1) patch out int detail;

void main() {
  corner[gl_InvocationID] = point[gl_InvocationID];
  if (gl_InvocationID != 0) return;
  precise vec4 middle = transform(view_projection, (point[0] + point[3]) * 0.5);
  detail = middle.w < 2.7 ? 8 : middle.w < 4.6 ? 4 : 2;
  float level = abs(middle.x) > middle.w + 1 ? 0 : detail;
  gl_TessLevelOuter = float[](level, level, level, level);
  gl_TessLevelInner = float[](level, level);
}
