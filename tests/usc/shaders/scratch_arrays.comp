#version 460
#include "include/exact.glsl"

struct Bucket { uint count; uvec2 ends; };
uint history[300];

uint fullest(uint seed) {
  Bucket buckets[40];
  for (uint i = 0; i < 40; ++i) buckets[i] = Bucket(0, uvec2(i));
  for (uint i = 0; i < 12; ++i) {
    seed = seed * 1664525 + 1013904223;
    buckets[(seed >> 8) % 40].count += i, buckets[(seed >> 8) % 40].ends[i % 2] = seed;
  }
  Bucket chosen = buckets[(seed >> 8) % 40];
  return chosen.count + chosen.ends.x + chosen.ends.y;
}

void main() {
  for (uint i = 0; i < 300; ++i) history[i] = i * word(2);
  history[word(3) % 300] = 5;
  put(history[word(3) % 300]), put(history[word(2) % 300]), put(history[299]);
  put(fullest(word(2))), put(fullest(word(3)));
}
