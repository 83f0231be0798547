#version 450
// Blend shapes, faceted by the derivatives of position.
#include "include/mesh_pixel.glsl"
//! vertex = "morph_targets.vert"

void main() { color = vec4(normalize(cross(dFdyFine(world), dFdxFine(world))) * 0.5 + 0.5, 1); }
