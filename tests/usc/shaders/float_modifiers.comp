#version 460
// Negation, absolute value, floor and saturation, in each place that takes them.
#include "include/exact.glsl"

void main() {
  float a = real(0), b = real(1);
  precise float results[] = {
      -a, abs(a), -abs(a), abs(-a), -a + b, a + -b, -a + -b, -a - b, a - -b, abs(a) - abs(b),
      -a * b, a * -b, -a * -abs(b), floor(a) + b, a - floor(b), floor(a) - floor(b),
      -floor(a) + abs(floor(b)), floor(-a), a * -2.0, a + -1.0, clamp(a, 0, 1), clamp(a * b, 0, 1),
      clamp(a - b, 0, 1), clamp(-floor(a), 0, 1)};
  for (int i = 0; i < results.length(); ++i) put(results[i]);
}
