#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1), c = word(2);
  put(a + b), put(a - b), put(a * b), put(a * b + c), put(a * b - c), put(c - a * b);
  put(-int(a)), put(a * 16 + b), put(a * 1000003 + 77), put(abs(int(a))), put(sign(int(a)));
}
