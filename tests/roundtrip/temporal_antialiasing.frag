#version 450
// Clips reprojected history to the variance of a pixel's neighbours.
#include "include/screen.glsl"
//! color = target("rgba16f")
layout(binding = 1) uniform sampler2D history;  //! history = texture("rgba16f", 64, 64, high=2)
layout(binding = 2) uniform sampler2D motion;  //! motion = texture("rg16f", 64, 64, low=-0.05, high=0.05)

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy), last = textureSize(frame, 0) - 1;
  vec3 mean = vec3(0), square = vec3(0);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      vec3 tap = to_ycocg(texelFetch(frame, clamp(at + ivec2(x, y), ivec2(0), last), 0).rgb);
      mean += tap / 9;
      square += tap * tap / 9;
    }
  }
  vec3 spread = sqrt(abs(square - mean * mean) + 0.01);
  vec3 drift = to_ycocg(texture(history, uv - texture(motion, uv).xy).rgb) - mean;
  vec3 reach = abs(drift) / spread;
  vec3 clipped = mean + drift / max(max(reach.x, reach.y), max(reach.z, 1));
  color = vec4(mix(from_ycocg(clipped), texture(frame, uv).rgb, 0.1), 1);
}
