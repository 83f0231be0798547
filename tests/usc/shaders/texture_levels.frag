#version 460
#include "include/colour.glsl"
layout(binding = 0) uniform sampler2D plane;  //! plane = texture("rgba32f", 32, 32, levels=5)
layout(binding = 1) uniform sampler2DArray planes;  //! planes = texture("rgba32f", 16, 16, 2, levels=3)
layout(binding = 2) uniform sampler3D volume;  //! volume = texture("rgba32f", 8, 8, 8, levels=3)

void main() {
  vec2 at = coordinate();
  target = texture(plane, at) + textureOffset(plane, at, ivec2(1, -3), -0.75) +
           texture(planes, vec3(at, at.x)) + textureProj(volume, vec4(at, at.y, 0.8), 0.5);
}
