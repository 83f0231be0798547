#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1), high, low;
  put(uaddCarry(a, b, high)), put(high);
  put(usubBorrow(a, b, high)), put(high);
  umulExtended(a, b, high, low);
  put(high), put(low);
  int signed_high, signed_low;
  imulExtended(int(a), int(b), signed_high, signed_low);
  put(signed_high), put(signed_low);
}
