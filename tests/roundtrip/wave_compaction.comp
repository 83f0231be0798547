#version 450
// Keeps the odd values, in order, by counting ballots.
#include "include/subgroup.glsl"
layout(local_size_x = 128) in;  //! groups = (3,)
layout(binding = 0) readonly buffer Values { uint values[]; };  //! Values = uints(1024)
layout(binding = 1) buffer Kept { uint kept[]; };  //! Kept = zero_uints(384)
shared uint counts[32];

void main() {
  uint base = gl_WorkGroupID.x * 128, value = values[base + THREAD];
  bool keep = (value & 1) != 0;
  uvec4 keepers = subgroupBallot(keep);
  if (subgroupElect()) counts[gl_SubgroupID] = subgroupBallotBitCount(keepers);
  barrier();
  for (uint wave = 0; wave < gl_SubgroupID; ++wave) base += counts[wave];
  if (keep) kept[base + subgroupBallotExclusiveBitCount(keepers)] = value;
}
