#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = max(word(1), 1), small = max(word(2) >> ID % 32, 1);
  put(a / b), put(a % b), put(a / small), put(a % small);
  int x = int(a) >> 1, y = int(small) | 1;
  put(x / y), put(x / -y), put(abs(x) % (y & 0xffff));
  put(a / 3), put(a / 7), put(a % 10), put(a / 64), put(a / 0xfffffffdu), put(x / 5), put(x / -8);
}
