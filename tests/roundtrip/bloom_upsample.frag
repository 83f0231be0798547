#version 450
// Tent filters over every level of a mip chain.
#include "include/screen.glsl"
//! frame = texture("rgba16f", 32, 32, levels=4)
//! color = target("rgba16")

void main() {
  int levels = textureQueryLevels(frame);
  color = vec4(0);
  for (int level = 0; level < levels; ++level) {
    vec2 texel = 1.0 / textureSize(frame, level);
    for (int tap = 0; tap < 9; ++tap) {
      vec2 offset = vec2(tap % 3, tap / 3) - 1, tent = 2 - abs(offset);
      color += textureLod(frame, uv + offset * texel, level) * tent.x * tent.y / (16 * levels);
    }
  }
}
