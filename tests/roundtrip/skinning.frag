#version 450
// A skinned character with wrapped lighting.
#include "include/mesh_pixel.glsl"
//! vertex = "skinning.vert"

void main() {
  float wrapped = dot(normalize(world_normal), sun) * 0.5 + 0.5;
  color = texture(albedo, texcoord) * vec4(pow(vec3(wrapped), vec3(1.2, 2, 2.4)), 1);
}
