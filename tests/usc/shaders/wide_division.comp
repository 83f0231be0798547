#version 460
#extension GL_ARB_gpu_shader_int64 : require
#include "include/exact.glsl"

void put(uint64_t value) { put(uint(value)), put(uint(value >> 32)); }

void main() {
  uint64_t x = packUint2x32(uvec2(word(2), word(0))), y = packUint2x32(uvec2(word(3), word(1))) >> word(2) % 60 | 2;
  int64_t a = int64_t(x), b = int64_t(y);
  put(x / y), put(x % y), put(uint64_t(a / b));
  put(min(x, y)), put(uint64_t(max(a, b))), put(uint64_t(abs(a))), put(uint64_t(sign(a)));
}
