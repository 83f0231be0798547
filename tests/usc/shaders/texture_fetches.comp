#version 460
#extension GL_EXT_samplerless_texture_functions : require
#include "include/sampled.glsl"
layout(binding = 1) uniform texture2DArray planes;  //! planes = texture("rgba8_srgb", 12, 20, 3, levels=3)
layout(binding = 2) uniform isampler3D volume;  //! volume = texture("rg16i", 8, 4, 16, levels=2, low=-99, high=99, sampler=sampler("nearest"))
layout(binding = 3) uniform sampler1D line;  //! line = texture("r11f_g11f_b10f", 16, 1)
layout(binding = 4) uniform samplerBuffer texels;  //! texels = texture("rgb10_a2", 9000, 1)
layout(binding = 5) uniform sampler2DMSArray several;  //! several = texture("rgba8", 4, 8, 2, samples=4)
layout(binding = 6) uniform samplerCubeArray cubes;  //! cubes = texture("r8", 8, 8, 12, levels=4)

void main() {
  int lod = ID / 48;
  put(texelFetch(planes, ivec3(ID % 3, ID % 5, ID / 7 % 3), lod + 1));
  put(texelFetchOffset(planes, ivec3(ID % 7, ID % 11, 1), 0, ivec2(5, 7)));
  put(vec4(texelFetch(volume, ivec3(ID % 4, ID % 2, ID % 7), lod)));
  put(texelFetch(line, ID % 16, 0));
  put(texelFetch(texels, ID * 94));
  put(texelFetch(several, ivec3(ID % 3, ID % 8, lod), ID / 3 % 4));
  put(vec4(textureSize(planes, lod), textureQueryLevels(planes)));
  put(vec4(textureSize(volume, lod), textureSize(line, 0)));
  put(vec4(textureSize(several), textureSamples(several)));
  put(vec4(textureSize(cubes, lod), textureSize(texels)));
}
