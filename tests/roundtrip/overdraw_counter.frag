#version 450
// Counts the fragments that pass an early depth test. Helper lanes must not count.
#include "include/mesh_pixel.glsl"
layout(early_fragment_tests) in;
layout(set = 1, binding = 1) buffer Counts { uint counts[]; };  //! Counts = zero_uints(64)

void main() {
  color = texture(albedo, texcoord);
  uvec2 tile = uvec2(gl_FragCoord.xy) / 8;
  atomicAdd(counts[tile.y * 8 + tile.x], 1 + uint(gl_FragCoord.x) % 2);
}
