#version 460
// Only results that are the same at any subgroup size from 4 up.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#include "include/exact.glsl"

layout(binding = 3) buffer Totals { uint sum, count, most, bits; };  //! Totals = zero_uints(4)

void main() {
  uint a = word(2), lane = gl_SubgroupInvocationID;
  put(subgroupShuffleXor(a, 3)), put(subgroupShuffle(a, lane & ~3u | a % 4));
  uint above = subgroupShuffleUp(a, 1);
  put(lane % 4 != 0 ? above : 0);
  put(subgroupQuadBroadcast(a, 1)), put(subgroupQuadSwapDiagonal(real(2)));
  put(subgroupInclusiveAdd(a) - subgroupExclusiveAdd(a));
  put(subgroupAllEqual(gl_WorkGroupID.x)), put(subgroupAny(lane == 2)), put(subgroupAll(lane != 2));
  if (a % 3 != 0) {
    uvec4 voters = subgroupBallot(a % 2 == 0);
    uint total = subgroupAdd(a), highest = subgroupMax(a), odd = subgroupXor(a);
    put(subgroupBallotBitExtract(voters, lane));
    put(subgroupBallotInclusiveBitCount(voters) - subgroupBallotExclusiveBitCount(voters));
    if (subgroupElect()) {
      atomicAdd(sum, total), atomicMax(most, highest), atomicXor(bits, odd);
      atomicAdd(count, subgroupBallotBitCount(voters));
    }
  }
}
