#version 460
#include "include/sampled.glsl"
layout(binding = 1) uniform sampler2D plane;  //! plane = texture("rgba16f", 16, 32, levels=2)
//! planes = texture("rgba8ui", 8, 8, 3, high=255, sampler=sampler("nearest", "clamp"))
layout(binding = 2) uniform usampler2DArray planes;
layout(binding = 3) uniform samplerCube cube;  //! cube = texture("rgba32f", 32, 32, 6)

void main() {
  vec3 at = place();
  put(textureGather(plane, at.xy));
  put(textureGather(plane, at.xy, 1));
  put(textureGather(plane, at.xy, 2));
  put(textureGather(plane, at.xy, 3));
  put(textureGatherOffset(plane, at.xy, ivec2(ID % 5 - 2, ID % 7)));
  const ivec2 offsets[4] = {{-3, 1}, {0, 0}, {7, -8}, {2, 2}};
  put(textureGatherOffsets(plane, at.xy, offsets, 2));
  put(vec4(textureGather(planes, vec3(at.xy, ID % 3), 3)));
  put(textureGather(cube, at - 0.5, 1));
}
