#version 460
#include "include/exact.glsl"

void main() {
  uint total = 0;
  for (uint i = 0; i < 3; ++i) {
    switch (word(2) >> i * 3 & 7) {
      case 0: total += 1;
      case 1: total += 10; break;
      case 2: continue;
      default: total += 100;
      case 3:
      case 4:
        if (ID % 2 == 0) break;
        total += 1000;
        break;
      case 5: put(total); return;
    }
    put(total);
  }
  switch (word(3) & 3) {
    case 1: total += 7;
    default: total *= 3; break;
    case 2: break;
  }
  switch (word(3) >> 2 & 3) {
    case 0: total += 5;
    case 3: total ^= 1;
  }
  put(total);
}
