#version 460
#extension GL_ARB_gpu_shader_int64 : require
#include "include/exact.glsl"

void put_wide(uint64_t value) { put(uint(value)), put(uint(value >> 32)); }

void main() {
  uint64_t a = packUint2x32(uvec2(word(0), word(1))), b = packUint2x32(uvec2(word(2), word(0)));
  put_wide(a + b), put_wide(a - b), put_wide(a * b), put_wide(a + word(3)), put_wide(a ^ ~b);
  put_wide(a << ID % 64), put_wide(a >> ID % 64), put_wide(int64_t(a) >> ID % 64);
  put(a < b), put(a <= b), put(int64_t(a) < int64_t(b)), put(a == b), put(a != 0);
}
