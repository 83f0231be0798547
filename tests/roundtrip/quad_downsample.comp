#version 450
// Averages each quad of threads, and trades values by shuffles and votes.
#include "include/subgroup.glsl"
layout(local_size_x = 64) in;  //! groups = (4,)
layout(binding = 0) readonly buffer Texels { vec2 texels[]; };  //! Texels = floats(512)
layout(binding = 1) buffer Means { vec4 means[]; };  //! Means = zero_floats(1024)

void main() {
  uint at = gl_WorkGroupID.x * 64 + THREAD;
  vec2 own = texels[at], sum = own + subgroupQuadSwapHorizontal(own);
  sum += subgroupQuadSwapVertical(sum);
  float corner = subgroupQuadBroadcast(own.x, 3);
  float partner = subgroupShuffle(own.y, gl_SubgroupInvocationID ^ uint(own.x * 4));
  means[at] = vec4(sum / 4, corner, subgroupAll(own.x >= 0) ? partner : -1);
}
