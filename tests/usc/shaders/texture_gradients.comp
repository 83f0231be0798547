#version 460
// Each gradient is a power of two long, where every host's logarithm is exact.
#include "include/sampled.glsl"
//! line = texture("rgba32f", 16, 1, levels=4)
layout(binding = 1) uniform sampler1D line;
//! planes = texture("rgba32f", 16, 16, 3, levels=4)
layout(binding = 2) uniform sampler2DArray planes;
//! volume = texture("rgba32f", 8, 8, 8, levels=4)
layout(binding = 3) uniform sampler3D volume;
//! cube = texture("rgba32f", 16, 16, 6, levels=4)
layout(binding = 4) uniform samplerCube cube;

void main() {
  vec3 at = place();
  // Lavapipe takes one level for each four invocations.
  float step = exp2(ID / 4 % 5 - 5);
  put(textureGrad(line, at.x, step, 0));
  put(textureGrad(planes, vec3(at.xy, ID % 3), vec2(0, step), vec2(step / 4, 0)));
  put(textureGradOffset(planes, vec3(at.xy, 1), vec2(0), vec2(step, 0), ivec2(-2, 3)));
  put(textureGrad(volume, at, vec3(0), vec3(0, 0, step)));
  vec2 across = at.xy * 0.5 - 0.3;
  put(textureGrad(cube, vec3(across, -1), vec3(2 * step, 0, 0), vec3(0)));
  put(textureGrad(cube, vec3(2, across), vec3(0), vec3(0, 0, 4 * step)));
}
