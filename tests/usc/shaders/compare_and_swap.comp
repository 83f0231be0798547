#version 460
#include "include/exact.glsl"

layout(binding = 3) coherent buffer Totals { uint product, token, winners, count, own[]; };
//! Totals = pack(1, 0, 0, 0, uints(96, 3))

void main() {
  uint factor = word(2) | 1;
  for (uint seen = 1, found; (found = atomicCompSwap(product, seen, seen * factor)) != seen;) seen = found;
  if (atomicCompSwap(token, 0, 7) == 0) atomicAdd(winners, 1);
  // Two kinds of atomic on one word.
  if (ID % 2 == 0) atomicAdd(count, 3);
  else for (uint seen = 0, found; (found = atomicCompSwap(count, seen, seen + 1)) != seen;) seen = found;
  put(atomicCompSwap(own[ID], 1, word(3)));
}
