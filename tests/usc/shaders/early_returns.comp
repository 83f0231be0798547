#version 460
#include "include/exact.glsl"

void main() {
  if (ID % 11 == 0) return;
  put(1);
  for (uint i = 0; i < 4; ++i) {
    for (uint j = 0; j < 3; ++j) {
      if ((word(2) >> i * 6 + j * 2 & 15) == 3) return;
    }
    put(i + 2);
  }
  if (word(3) > 0x80000000u) return;
  put(9);
}
