#version 460
#include "include/close.glsl"

void main() {
  float a = real(0), b = abs(real(1)) + 0.25;
  put(exp2(a)), put(log2(b)), put(exp(a / 2)), put(log(b)), put(pow(b, a / 4));
  put(sin(a)), put(cos(a)), put(tan(a / 8)), put(degrees(a)), put(radians(a));
}
