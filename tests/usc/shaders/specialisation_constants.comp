#version 460
#include "include/exact.glsl"

layout(constant_id = 0) const uint kTrips = 3;
layout(constant_id = 1) const bool kDoubled = true;
const uint kFactor = kDoubled ? kTrips * 2 + 1 : kTrips;

void main() {
  for (uint i = 0; i < kTrips; ++i) put(word(i) * kFactor);
}
