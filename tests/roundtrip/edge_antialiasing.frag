#version 450
// Blurs along edges that it finds by gathering, and leaves flat areas early.
#include "include/screen.glsl"

void main() {
  vec4 green = textureGather(frame, uv + 0.5 / textureSize(frame, 0), 1);
  vec2 along = vec2(green.x + green.y - green.z - green.w, green.x + green.w - green.y - green.z);
  color = textureLod(frame, uv, 0) / 2;
  float contrast = length(along) - 0.08;
  if (contrast <= 0) return;
  vec2 reach = normalize(along) * 0.1;
  vec4 blurred = textureLod(frame, uv + reach, 0) + textureLod(frame, uv - reach, 0);
  color = mix(color, blurred / 4, min(8 * contrast, 1));
}
