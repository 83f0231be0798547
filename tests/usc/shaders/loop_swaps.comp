#version 460
// Phis that feed each other, and one whose old value outlives the loop.
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1), c = word(2), before = 0, count = 0;
  do {
    before = count;
    uint old = a;
    a = b, b = c, c = old + 1;
  } while (++count < ID % 7);
  put(a), put(b), put(c), put(before), put(count);
}
