#version 450
// A binary search, then probes that break and continue, for 4 million keys.
#include "../../tests/roundtrip/include/hash.glsl"
layout(local_size_x = 128) in;  //! groups = (32768,)
layout(binding = 0) readonly buffer Table { uint table[]; };  //! Table = uints(4096, 64)
layout(binding = 1) writeonly buffer Found { uint found[]; };  //! Found = zero_uints(4194304)
layout(push_constant) uniform Push { uint slots, probes; };  //! Push = pack(4096, 32)

void main() {
  uint key = hash(gl_GlobalInvocationID.x), low = 0, high = slots;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (middle * 64 + table[middle] < key >> 14) low = middle + 1;
    else high = middle;
  }
  uint sum = 0;
  for (uint probe = 0; probe < probes; ++probe) {
    uint entry = table[(low + probe) & (slots - 1)];
    if (entry % 4 == 0) continue;
    if (entry == (key & 63)) break;
    sum += entry;
  }
  found[gl_GlobalInvocationID.x] = low << 12 | sum;
}
