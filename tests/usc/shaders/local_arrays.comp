#version 460
#include "include/exact.glsl"

struct Entry { uint key; uvec2 values[2]; };
const uint kPrimes[5] = {2, 3, 5, 7, 11};

void main() {
  Entry table[3];
  for (uint i = 0; i < 3; ++i) table[i] = Entry(word(i), uvec2[](uvec2(i, ID), uvec2(kPrimes[i + ID % 3])));
  table[word(2) % 3].values[ID & 1][word(3) & 1] += 1000;
  for (uint i = 0; i < 3; ++i) put(table[i].key), put(table[i].values[0].x), put(table[i].values[1].y);
  put(table[ID % 3].values[1].x);
}
