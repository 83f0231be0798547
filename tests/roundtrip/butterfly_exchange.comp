#version 450
// Some threads take the value of their mirror image in the subgroup. In a wave of 64 on gfx10 that
// lies in the other half, and goes through VGPRs that the halves share.
#include "include/subgroup.glsl"
layout(local_size_x = 128) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Values { uint values[]; };  //! Values = uints(256)
layout(binding = 1) buffer Results { uint results[]; };  //! Results = zero_uints(256)

void main() {
  uint id = gl_GlobalInvocationID.x;
  uint distance = values[id] % 2 == 0 ? gl_SubgroupSize - 1 : 1;
  uint taken = subgroupShuffle(values[id], gl_SubgroupInvocationID ^ distance);
  // The difference from a plain load is the same whatever the subgroup's size.
  results[id] = values[id] + taken - values[id ^ distance];
}
