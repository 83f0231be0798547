#version 460
// A layer is rounded to even, and then clamped to its array.
#include "include/sampled.glsl"
layout(binding = 1) uniform sampler2DArray planes;  //! planes = texture("rgba32f", 4, 4, 5)
layout(binding = 2) uniform samplerCubeArray cubes;  //! cubes = texture("rgba32f", 4, 4, 18)

void main() {
  float layer = ID < 90 ? ID % 17 * 0.5 - 1.5 : (ID - 93) * 1e5;
  put(textureLod(planes, vec3(place().xy, layer), 0));
  put(textureLod(cubes, vec4(place() - 0.5, layer + 0.1), 0));
}
