#version 460
#include "include/exact.glsl"

void main() {
  float a = real(0) * (ID % 3 == 0 ? 4194304 : 1);
  put(floor(a)), put(ceil(a)), put(trunc(a)), put(roundEven(a)), put(sign(a)), put(fract(abs(a)));
  put(ldexp(real(1), int(word(2) % 200) - 100));
}
