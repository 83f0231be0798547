#version 450
// An exclusive scan within subgroups, then across them.
#include "include/subgroup.glsl"
layout(local_size_x = 256) in;  //! groups = (3,)
layout(binding = 0) readonly buffer Values { uint values[]; };  //! Values = uints(1024, 1000)
layout(binding = 1) buffer Sums { uint sums[]; };  //! Sums = zero_uints(768)
shared uint totals[64];

void main() {
  uint at = gl_WorkGroupID.x * 256 + THREAD, value = values[at];
  uint sum = subgroupInclusiveAdd(value);
  if (gl_SubgroupInvocationID == gl_SubgroupSize - 1) totals[gl_SubgroupID] = sum;
  barrier();
  for (uint wave = 0; wave < gl_SubgroupID; ++wave) sum += totals[wave];
  sums[at] = sum - value;
}
