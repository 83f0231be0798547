#version 460
#include "include/close.glsl"

void main() {
  uint a = word(0);
  // Scaled up, so that the tolerance is far below one step.
  put(unpackUnorm4x8(a) * 255), put(unpackSnorm4x8(a) * 127);
  put(unpackUnorm2x16(a) * 65535 - vec2(a & 0xff00, a >> 16 & 0xff00) + 512);
  put(unpackSnorm2x16(a) * 32767), put(unpackUnorm4x8(word(1)).z);
}
