#version 450
// Meters a frame and eases the exposure towards it. One wave, so RADV leaves the barriers out.
#include "include/color.glsl"
layout(local_size_x = 8, local_size_y = 4) in;  //! groups = (1,)
layout(binding = 0) uniform sampler2D frame;  //! frame = texture("rgba16f", 32, 16, low=0.1, high=9)
layout(binding = 1) buffer Exposure { float exposure, mean; };  //! Exposure = floats(2)
shared vec2 sums[32];

void main() {
  uint i = gl_LocalInvocationIndex;
  vec2 uv = (vec2(gl_LocalInvocationID.xy) + 0.5) / vec2(8, 4);
  sums[i] = vec2(log2(luma(textureLod(frame, uv, 0).rgb)), 1) * (1 - distance(uv, vec2(0.5)));
  for (uint span = 16; span > 0; span /= 2) {
    barrier();
    if (i < span) sums[i] += sums[i + span];
  }
  if (i != 0) return;
  mean = exp2(sums[0].x / sums[0].y);
  exposure = mix(exposure, 0.18 / mean, 0.25);
}
