#version 460
#extension GL_ARB_gpu_shader_int64 : require
#include "include/exact.glsl"

void put(uint64_t value) { put(uint(value)), put(uint(value >> 32)); }

void main() {
  uint64_t x = packUint2x32(uvec2(word(2), word(0)));
  put(float(x >> 40 << word(3) % 40)), put(float(int64_t(x) >> 41 << word(3) % 40));
  put(uint64_t(int64_t(real(2) * 1e15))), put(uint64_t(abs(real(3)) * 1e18));
}
