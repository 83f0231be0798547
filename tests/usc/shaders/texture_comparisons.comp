#version 460
#include "include/sampled.glsl"
//! soft = texture("r32f", 16, 8, levels=3, sampler=sampler(shadow=1))
layout(binding = 1) uniform sampler2DShadow soft;
//! hard = texture("r32f", 8, 8, 3, levels=2, sampler=sampler("nearest", "clamp", shadow=1))
layout(binding = 2) uniform sampler2DArrayShadow hard;
//! line = texture("r16", 16, 1, sampler=sampler(shadow=1))
layout(binding = 3) uniform sampler1DShadow line;
//! cube = texture("r32f", 32, 32, 6, sampler=sampler(shadow=1))
layout(binding = 4) uniform samplerCubeShadow cube;

void main() {
  vec3 at = place();
  float depth = 0.3 + ID % 13 * 0.031;
  put(textureLod(soft, vec3(at.xy, depth), level()));
  put(textureLodOffset(soft, vec3(at.xy, depth), 0, ivec2(3, -2)));
  put(textureProjLod(soft, vec4(at.xy, depth, 1.25), 1));
  put(textureGrad(hard, vec4(at.xy, ID % 3, depth), vec2(ID / 4 % 2 * 0.25, 0), vec2(0)));
  put(textureLod(line, vec3(at.x, 0, depth * 3 - 1), 0));
  // Away from the corners, where Vulkan leaves the outcome open.
  put(texture(cube, vec4((at - 0.5) * vec3(1, 0.4, 1), depth)));
  put(textureGather(soft, at.xy, depth));
  put(textureGatherOffset(hard, vec3(at.xy, 2), depth, ivec2(1, 4)));
}
