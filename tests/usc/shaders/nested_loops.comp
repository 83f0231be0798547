#version 460
#include "include/exact.glsl"

void main() {
  uint hash = word(2), trips = 0;
  for (uint i = 0; i < ID % 4; ++i) {
    if ((hash & 16) != 0) {
      for (uint j = 0; j < 5; ++j) {
        if (j == i) continue;
        for (uint k = j; k < 4; ++k, ++trips) {
          if (((hash = hash * 33 + k) & 7) == 0) break;
        }
        if ((hash & 3) == 1) break;
      }
      if ((hash & 32) != 0) continue;
    }
    put(hash += i + 16);
  }
  put(hash), put(trips);
}
