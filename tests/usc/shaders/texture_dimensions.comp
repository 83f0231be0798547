#version 460
#include "include/sampled.glsl"
//! line = texture("rgba32f", 16, 1, levels=3)
layout(binding = 1) uniform sampler1D line;
//! lines = texture("rgba32f", 16, 1, 3, levels=2, sampler=sampler(wrap="mirror"))
layout(binding = 2) uniform sampler1DArray lines;
//! plane = texture("rgba32f", 12, 20, levels=4, sampler=sampler(wrap="clamp"))
layout(binding = 3) uniform sampler2D plane;
//! planes = texture("rg16f", 8, 4, 5, levels=3)
layout(binding = 4) uniform sampler2DArray planes;
//! volume = texture("rgba32f", 8, 4, 16, levels=3)
layout(binding = 5) uniform sampler3D volume;
//! cube = texture("rgba32f", 8, 8, 6, levels=3)
layout(binding = 6) uniform samplerCube cube;
//! cubes = texture("rgba32f", 4, 4, 18, levels=2)
layout(binding = 7) uniform samplerCubeArray cubes;

void main() {
  vec3 at = place();
  float layer = ID % 4 * 0.7;
  put(textureLod(line, at.x, level()));
  put(textureLodOffset(lines, vec2(at.x, layer), level(), -3));
  put(textureLod(plane, at.xy, level()));
  put(textureProjLodOffset(plane, vec3(at.xy, 1.5), 1, ivec2(2, -8)));
  put(textureLod(planes, vec3(at.xy, layer), level()));
  put(textureLodOffset(volume, at, 0, ivec3(7, -1, -2)));
  put(textureLod(volume, at, level()));
  put(textureLod(cube, at - 0.5, level()));
  put(textureLod(cubes, vec4(at - 0.5, layer), level()));
  put(texture(plane, at.xy));
}
