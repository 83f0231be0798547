#version 450
#include "include/painted.glsl"
//! vertex = "particles.vert"
//! geometry = "streamed_particles.geom"

void main() { color = paint; }
