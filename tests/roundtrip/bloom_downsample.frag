#version 450
// A soft threshold over offset taps, weighted against fireflies.
#include "include/screen.glsl"
//! size = (32, 32)
//! color = target("rgba16f")

vec4 weighted(vec4 tap) { return vec4(tap.rgb, 1) / (1 + luma(tap.rgb)); }

void main() {
  vec4 sum = 4 * weighted(texture(frame, uv));
  sum += weighted(textureOffset(frame, uv, ivec2(-2, -2))) + weighted(textureOffset(frame, uv, ivec2(2, -2)));
  sum += weighted(textureOffset(frame, uv, ivec2(-2, 2))) + weighted(textureOffset(frame, uv, ivec2(2, 2)));
  vec3 mean = sum.rgb / sum.w;
  float peak = max(mean.r, max(mean.g, mean.b)), knee = clamp(peak - 0.5, 0, 1);
  color = vec4(mean * max(knee * knee / 2, peak - 1) / max(peak, 1e-3), 1);
}
