#version 450
// The sum, least and greatest of each group's values, by subgroup arithmetic.
#include "include/subgroup.glsl"
layout(local_size_x = 256) in;  //! groups = (4,)
layout(binding = 0) readonly buffer Values { uvec4 values[]; };  //! Values = uints(4096)
layout(binding = 1) buffer Totals { uint totals[]; };  //! Totals = zero_uints(12)

void main() {
  uvec4 v = values[gl_GlobalInvocationID.x];
  uint sum = subgroupAdd(v.x + v.y), least = subgroupMin(v.z), greatest = subgroupMax(v.w);
  if (subgroupElect()) {
    atomicAdd(totals[3 * gl_WorkGroupID.x], sum);
    atomicMax(totals[3 * gl_WorkGroupID.x + 1], ~least);
    atomicMax(totals[3 * gl_WorkGroupID.x + 2], greatest);
  }
}
