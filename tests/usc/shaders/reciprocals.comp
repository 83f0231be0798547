#version 460
#include "include/close.glsl"

void main() {
  float a = real(0), b = real(1) + 0.125;
  put(1 / b), put(a / b), put(1 / -abs(b)), put(sqrt(abs(a))), put(inversesqrt(abs(b)));
  put(smoothstep(-4, 5, a)), put(mod(real(2), 1.75));
}
