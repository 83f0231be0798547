#version 450
// Layers blended by a splat map. A layer without weight is skipped, so gradients are explicit.
#include "include/mesh_pixel.glsl"
//! vertex = "terrain.vert"
layout(set = 1, binding = 1) uniform texture2DArray layers;  //! layers = texture("rgba8", 16, 16, 4, levels=3)
layout(set = 1, binding = 2) uniform sampler trilinear;

void main() {
  vec4 weights = max(texture(albedo, texcoord / 3) - 0.45, 0);
  vec2 dx = dFdxFine(texcoord), dy = dFdyFine(texcoord);
  vec3 sum = vec3(0);
  for (int i = 0; i < 4; ++i) {
    if (weights[i] == 0) continue;
    sum += weights[i] * textureGrad(sampler2DArray(layers, trilinear), vec3(texcoord, i), dx, dy).rgb;
  }
  color = vec4(sunlit(sum), 1);
}
