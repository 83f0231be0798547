#version 450
// Atomics that a compiler combines for the wave, and a table copied to LDS in strides.
#include "../../tests/roundtrip/include/hash.glsl"
layout(local_size_x = 128) in;  //! groups = (32768,)
layout(binding = 0) readonly buffer Table { uint table[]; };  //! Table = uints(1024, 1000)
layout(binding = 1) buffer Counts { uint counts[]; };  //! Counts = zero_uints(65536)
layout(push_constant) uniform Push { uint entries; };  //! Push = pack(1000)
shared uint local_table[1024];
shared uint survivors;

void main() {
  if (gl_LocalInvocationIndex == 0) survivors = 0;
  for (uint i = gl_LocalInvocationIndex; i < entries; i += 128) local_table[i] = table[i];
  barrier();
  uint weight = local_table[hash(gl_GlobalInvocationID.x) & 511];
  if (weight > 300) {
    atomicAdd(survivors, 1);
    atomicAdd(counts[2 * gl_WorkGroupID.x], weight);
  }
  barrier();
  if (gl_LocalInvocationIndex == 0) counts[2 * gl_WorkGroupID.x + 1] = survivors;
}
