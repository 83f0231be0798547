#version 460
// Only results that no order changes.
#include "include/exact.glsl"

shared uint sum, low, high, every, some, odd, product, winners, token, own[48];
shared int least, most;

void main() {
  uint a = word(2), lane = gl_LocalInvocationIndex;
  if (lane == 0) {
    sum = high = some = odd = winners = token = 0, low = every = ~0u, product = 1, least = most = 0;
  }
  own[lane] = word(3);
  barrier();
  atomicAdd(sum, a), atomicMin(low, a), atomicMax(high, a), atomicXor(odd, a);
  atomicAnd(every, a | 0xf0f0f0f0u), atomicOr(some, a & 0x0ff0);
  atomicMin(least, int(a)), atomicMax(most, int(a));
  if (atomicCompSwap(token, 0, lane + 1) == 0) atomicAdd(winners, 1);
  for (uint seen = 1, found; (found = atomicCompSwap(product, seen, seen * (a | 1))) != seen;) seen = found;
  put(atomicExchange(own[lane], a)), put(atomicMin(own[lane], word(1))), put(atomicOr(own[lane], 6));
  barrier();
  put(sum), put(low), put(high), put(every), put(some), put(odd), put(least), put(most);
  put(product), put(winners), put(own[47 - lane]);
}
