#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0) >> word(1) % 32;
  put(bitCount(a)), put(bitfieldReverse(a)), put(findLSB(a)), put(findMSB(a)), put(findMSB(int(a)));
}
