#version 450
// Anisotropic highlights, multisampled, with coverage from a sample mask.
#include "include/mesh_pixel.glsl"
//! vertex = "hair.vert"
//! samples = 4
layout(location = 4) centroid in vec2 strand;

void main() {
  float along = dot(normalize(world_tangent), normalize(sun + to_eye()));
  color = vec4(vec3(strand, 0.2) + 0.4 * pow(max(1 - along * along, 1e-3), 8), 1);
  gl_SampleMask[0] = 0xf7b >> int(gl_FragCoord.x) % 8;
}
