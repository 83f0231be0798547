#version 460
// The edge words, read as floats, include zeroes of both signs and NaNs.
#include "include/exact.glsl"

float awkward(uint which) {
  uint bits = word(which);
  return bits == 1 ? 1.5 : bits == 2 ? -3 : uintBitsToFloat(bits == 31 ? 0x7f800000 : bits);
}

void main() {
  float a = awkward(0), b = awkward(1);
  put(a == b), put(a != b), put(a < b), put(a <= b), put(a > b), put(a >= b);
  put(isnan(a)), put(isinf(a));
}
