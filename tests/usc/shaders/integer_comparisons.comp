#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1);
  put(a == b), put(a != b), put(a < b), put(a <= b), put(a > b), put(a >= b), put(!(a < b));
  int x = int(a), y = int(b);
  put(x < y), put(x <= y), put(x > y), put(x >= y), put(!(x <= y)), put(x < 0), put(a == 0);
}
