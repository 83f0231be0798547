#version 460
// Some are in constant registers, some are once negated, and the rest need a group.
#include "include/exact.glsl"

void main() {
  float a = real(0);
  uint n = word(0);
  precise float results[] = {a * 0.5, a * 1024, a * 3.14159274, a * -4, a + 0.333333343, a * 0.1,
                             a * 1.44269502, a + 8388608, a * 0.0000152587891, a - 12.92, a * 0.1 + 0.1};
  for (int i = 0; i < results.length(); ++i) put(results[i]);
  put(n + 31), put(n + 32), put(n ^ 127), put(n & 0x7fff7fff), put(n | 0x80000000u), put(n + 0xffffffffu);
  put(0x12345678), put(17), put(2.0);
}
