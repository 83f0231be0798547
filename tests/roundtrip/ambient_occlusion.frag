#version 450
// Screen-space occlusion, with a kernel turned differently at each pixel.
#include "include/screen.glsl"
#include "include/hash.glsl"
//! color = target("r8")
layout(binding = 1) uniform Kernel { vec4 kernel[16]; };  //! Kernel = floats(64, -1, 1)

void main() {
  float depth = texture(frame, uv).x, occlusion = 0;
  float angle = PI * (2 * lattice(ivec2(gl_FragCoord.xy) & 3) - 1);
  mat2 turn = mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
  for (int i = 0; i < 16; ++i) {
    float rise = depth + 0.1 * kernel[i].z - texture(frame, uv + turn * kernel[i].xy * 0.08).x;
    occlusion += smoothstep(0.0, 0.3, rise) * clamp(2 - 2 * rise, 0, 1);
  }
  color = vec4(1 - occlusion / 16);
}
