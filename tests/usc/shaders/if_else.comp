#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1), c = 5;
  if (a < b) c = a + 1;
  put(c);
  if (a == 0) {
    c = b * 3;
  } else {
    put(b), c ^= a;
  }
  put(c);
  if (ID < 32) {
  } else {
    for (uint i = 0; i < 3; ++i) put(c += word(i));
  }
  if (ID > 1000) put(1), put(2), put(3), put(4), put(5), put(6);
}
