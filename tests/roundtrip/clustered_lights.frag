#version 450
// Merges the light masks of a subgroup's pixels, so that each light's data is scalar.
#include "include/subgroup.glsl"
#include "include/mesh_pixel.glsl"
layout(set = 1, binding = 1) readonly buffer Masks { uint masks[]; };  //! Masks = uints(256, 65536)
layout(set = 1, binding = 2) uniform Lights { vec4 lights[16]; };  //! Lights = floats(64, -2, 2)

void main() {
  uvec2 tile = uvec2(gl_FragCoord.xy) / 4 % 16;
  uint own = masks[tile.y * 16 + tile.x];
  vec3 sum = vec3(0);
  for (uint merged = subgroupOr(own); merged != 0; merged &= merged - 1) {
    int i = findLSB(merged);
    vec3 offset = lights[i].xyz - world;
    float facing = max(dot(normalize(offset), world_normal), 0);
    if ((own >> i & 1) != 0) sum += abs(lights[i].wxy) * falloff(offset, 4) * facing;
  }
  color = vec4(sum, 1);
}
