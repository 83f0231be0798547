#version 460
// Over a hundred live values, so that operands need their longer forms.
#include "include/exact.glsl"

layout(binding = 3) readonly buffer Block { uvec4 block[34]; };  //! Block = uints(136)

void main() {
  uvec4 state[34] = block;
  for (uint round = 0; round < ID % 3; ++round) {
#define MIX(i) state[i] = state[i] * state[i + 1].yzwx + ID;
#define MIX4(i) MIX(i) MIX(i + 1) MIX(i + 2) MIX(i + 3)
    MIX4(0) MIX4(4) MIX4(8) MIX4(12) MIX4(16) MIX4(20) MIX4(24) MIX4(28) MIX(32)
  }
#define PUT4(i) put(state[i].x ^ state[i + 1].y ^ state[i + 2].z ^ state[i + 3].w);
  PUT4(0) PUT4(4) PUT4(8) PUT4(12) PUT4(16) PUT4(20) PUT4(24) PUT4(28) PUT4(30)
}
