#version 460
// Each of these rounds once.
#include "include/exact.glsl"

void main() {
  float a = real(0), b = real(1);
  precise float sum = a + b, difference = a - b, product = a * b, unfused = a * b + real(2);
  put(sum), put(difference), put(product), put(unfused);
}
