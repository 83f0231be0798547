#version 460
#include "include/exact.glsl"

void main() {
  float a = real(0) * 1000.5;
  put(int(a)), put(uint(abs(a))), put(int(real(1))), put(uint(abs(real(1)) * 500000000));
  put(float(word(0) >> 8)), put(float(int(word(1)) >> 8)), put(float(word(2))), put(float(int(word(3))));
}
