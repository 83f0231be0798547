#version 450
// A spiral of taps, as many as the pixel's circle of confusion needs.
#include "include/screen.glsl"

void main() {
  vec4 sum = vec4(texture(frame, uv).rgb, 1);
  float taps = abs(texture(frame, uv).a - 1) * 24;
  vec2 heading = vec2(1, 0);
  for (float tap = 1; tap < taps; ++tap) {
    heading = mat2(-0.737, 0.675, -0.675, -0.737) * heading;
    sum += vec4(textureLod(frame, uv + heading * sqrt(tap) / 64, 0).rgb, 1) * min(taps - tap, 1);
  }
  color = vec4(sum.rgb / sum.w / 2, 1);
}
