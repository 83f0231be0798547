#version 450
// Dual-source blending: one colour adds, and the other filters what is behind.
#include "include/mesh_pixel.glsl"
//! depth = False
//! color = target("rgba32f", blend="dual")
layout(location = 0, index = 1) out vec4 transmitted;

void main() {
  float grazing = 1 - abs(dot(normalize(world_normal), to_eye()));
  color = vec4(vec3(0.1 + grazing * grazing), 0.5);
  transmitted = texture(albedo, texcoord) * (1 - grazing);
}
