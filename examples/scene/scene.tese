#version 450
// Raises the flat ground into rolling cobbles.
#include "ground.glsl"
layout(triangles, equal_spacing, ccw) in;
layout(binding = 0) uniform View { mat4 view_projection; vec3 eye; };
layout(location = 0) in Vertex { vec3 position, normal; vec2 uv; } corners[];
layout(location = 3) patch in float is_ground;
layout(location = 0) out vec3 world;
layout(location = 1) out vec3 world_normal;
layout(location = 2) out vec2 texcoord;
layout(location = 3) flat out float on_ground;

void main() {
  precise vec3 placed = vec3(0);
  world_normal = vec3(0);
  texcoord = vec2(0);
  for (int i = 0; i < 3; ++i) {
    placed += gl_TessCoord[i] * corners[i].position;
    world_normal += gl_TessCoord[i] * corners[i].normal;
    texcoord += gl_TessCoord[i] * corners[i].uv;
  }
  world = vec3(placed.x, is_ground != 0 ? ground_height(placed.xz) : placed.y, placed.z);
  on_ground = is_ground;
  gl_Position = view_projection * vec4(world, 1);
}
