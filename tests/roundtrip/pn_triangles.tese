#version 450
#include "include/view.glsl"
#include "include/tessellation.glsl"
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in vec3 net[];
layout(location = 1) patch in vec3 normals[3];
layout(location = 0) out vec3 world_normal;

void main() {
  precise vec3 weights, placed;
  for (int i = 0; i < 3; ++i) weights[i] = float(step_of(gl_TessCoord[i], 12)) * 0.083333336;
  placed = net[9] * (6 * weights.x * weights.y * weights.z);
  world_normal = vec3(0);
  for (int i = 0; i < 3; ++i) {
    precise vec3 edges = net[i + 3] * weights[(i + 1) % 3] + net[i + 6] * weights[(i + 2) % 3];
    placed += (net[i] * weights[i] + 3 * edges) * (weights[i] * weights[i]);
    world_normal += normals[i] * weights[i];
  }
  gl_Position = transform(view_projection, vec4(placed, 1));
}
