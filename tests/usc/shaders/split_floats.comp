#version 460
#include "include/exact.glsl"

void main() {
  float whole;
  int exponent;
  put(frexp(real(0), exponent)), put(exponent);
  put(frexp(ldexp(real(1), int(word(2) % 200) - 100), exponent)), put(exponent);
  put(modf(real(1), whole)), put(whole);
}
