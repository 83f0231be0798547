#version 460
#include "include/exact.glsl"

void main() {
  float a = real(0), b = real(1);
  put(min(a, b)), put(max(a, b)), put(min(a, 0.5)), put(max(-a, 3)), put(clamp(a, -2, 3.25));
  put(step(a, b));
}
