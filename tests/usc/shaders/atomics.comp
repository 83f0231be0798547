#version 460
// Only results that no order changes.
#include "include/exact.glsl"

layout(binding = 3) buffer Totals { uint sum, low, high, all, any, odd; int least, most; uint own[]; };
//! Totals = pack(0, -1, 0, -1, 0, 0, 0, 0, uints(96))

void main() {
  uint a = word(2);
  atomicAdd(sum, a), atomicMin(low, a), atomicMax(high, a), atomicXor(odd, a);
  atomicAnd(all, a | 0xf0f0f0f0u), atomicOr(any, a & 0x0ff0), atomicMin(least, int(a)), atomicMax(most, int(a));
  put(atomicExchange(own[ID], a));
  if (a % 2 == 0) put(atomicAdd(own[ID], 5));
}
