#version 450
// Strands that thin out: a pattern takes samples from those that the triangle covers.
#include "include/mesh_pixel.glsl"
//! vertex = "hair.vert"
//! samples = 4
layout(location = 4) in vec2 strand;

void main() {
  color = vec4(strand, 0.2, 1);
  gl_SampleMask[0] = gl_SampleMaskIn[0] & 0xf7b >> int(gl_FragCoord.x) % 8;
}
