#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1);
  put(min(a, b)), put(max(a, b)), put(min(int(a), int(b))), put(max(int(a), int(b)));
  put(clamp(a, 2u, 0x90000000u)), put(clamp(int(a), -2, 1000));
}
