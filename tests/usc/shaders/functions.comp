#version 460
#include "include/exact.glsl"

uint calls = 0;

uint first_bit(uint value, out bool found) {
  ++calls;
  found = true;
  for (uint i = 0; i < 8; ++i) {
    if ((value >> i & 1) != 0) return i;
  }
  found = false;
  return 99;
}

void order(inout uint low, inout uint high) {
  if (low <= high) return;
  uint old = low;
  low = high, high = old;
}

void main() {
  bool found;
  uint a = word(0), b = word(1);
  order(a, b);
  put(a), put(b), put(first_bit(a, found)), put(found);
  put(found && first_bit(b >> 3, found) > 1), put(calls);
}
