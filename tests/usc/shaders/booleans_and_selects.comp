#version 460
#include "include/exact.glsl"

void main() {
  uint a = word(0), b = word(1);
  bool p = a > b, q = (a & 1) == 0;
  put(p && q), put(p || q), put(p ^^ q), put(p == q), put(!p);
  put(p ? a : b), put(q ? 5 : 123456), put(!q ? real(0) : -1.0), put(a != 0 ? b : 0);
  bvec3 tests = lessThan(uvec3(a, b, 3), uvec3(b, 40, a));
  put(any(tests)), put(all(tests)), put(mix(uvec3(1, 2, 3), uvec3(a), not(tests)).y);
}
