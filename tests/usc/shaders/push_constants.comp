#version 460
// They are shared registers, which only some source positions reach.
#include "include/exact.glsl"

layout(push_constant) uniform Pushed { uint scale, bias; float gain, level; uint table[8]; };
//! Pushed = pack(3, 1000, 1.5, -0.75, uints(8))

void main() {
  put(word(0) * scale + bias), put(scale * bias), put(bias << scale), put(bias != 0 ? scale : table[1]);
  precise float sum = gain + level, scaled = real(0) * gain, lowered = level - real(0);
  put(sum), put(scaled), put(lowered), put(table[gl_WorkGroupID.x * 3 + 1]), put(table[5]);
}
