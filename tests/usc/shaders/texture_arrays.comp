#version 460
// So many descriptors that the last lie beyond the registers that an operand reaches.
#include "include/sampled.glsl"
//! tiles = (texture("rgba32f", 4, 4), texture("rgba32f", 8, 2), texture("rgba32f", 2, 2))
layout(binding = 1) uniform sampler2D tiles[14];
layout(binding = 2) readonly buffer Picks { uint picks[]; };  //! Picks = pack(13, 2)

void main() { put(textureLod(tiles[picks[gl_WorkGroupID.x]], place().xy, 0)); }
