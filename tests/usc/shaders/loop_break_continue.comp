#version 460
#include "include/exact.glsl"

void main() {
  uint sum = 0, i;
  for (i = 0; i < ID % 13; ++i) {
    if ((word(2) >> i & 3) == 0) continue;
    sum += i * i;
    if (sum > 200) break;
    sum ^= 1;
  }
  put(sum), put(i);
  do {
    if (++i % 3 == 0) continue;
    sum += i;
  } while (i < 9);
  put(sum);
  while (true) {
    if ((sum >>= 1) < 4) break;
  }
  put(sum);
}
