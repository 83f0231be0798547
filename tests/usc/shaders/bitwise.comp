#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1), count = word(2) & 31;
  put(a & b), put(a | b), put(a ^ b), put(~a), put(~(a & b)), put(a & 0xff00ff00u), put(a | 7);
  put(a << count), put(a >> count), put(int(a) >> count), put(a << 31), put(int(a) >> 4);
  put(1 << count), put(a << count | a >> (31 - count));
}
