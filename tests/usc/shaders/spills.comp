#version 460
// More is live, round a loop and across branches, than there are registers.
#include "include/exact.glsl"

#define FIVE(F, n) F(n) F(n + 1) F(n + 2) F(n + 3) F(n + 4)
#define TEN(F, n) FIVE(F, n) FIVE(F, n + 5)
#define ALL(F) TEN(F, 0) TEN(F, 10) TEN(F, 20) TEN(F, 30) TEN(F, 40) TEN(F, 50) TEN(F, 60)
#define START(n) v[n] = carried = carried.wxyz * b + a;
#define STEP(n) v[n] += carried, carried = v[n].yzwx;
#define SUM(n) carried = carried * 3 ^ v[n];

void main() {
  uint a = word(2), b = word(3) | 1;
  uvec4 carried = uvec4(1, 2, 3, ID), v[70];
  ALL(START)
  for (uint trip = 0; trip < a % 3; ++trip) {
    if ((b >> trip) % 2 == 0) { TEN(STEP, 20) } else { TEN(STEP, 55) }
  }
  ALL(SUM)
  put(carried.x), put(carried.y), put(carried.z), put(carried.w);
}
