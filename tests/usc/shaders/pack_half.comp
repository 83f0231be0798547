#version 460
// Vulkan lets a conversion round either way, so these need no rounding.
#include "include/exact.glsl"

void main() {
  vec2 pair = floor(real4().xy * 64) / 32;
  put(packHalf2x16(pair)), put(packHalf2x16(pair.yx)), put(packHalf2x16(vec2(pair.x, 1)));
  vec2 unpacked = unpackHalf2x16(word(2) & 0xbfffbfffu | 0x04000400u);
  put(unpacked.x), put(unpacked.y), put(packHalf2x16(unpacked));
}
