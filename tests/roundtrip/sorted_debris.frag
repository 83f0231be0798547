#version 450
#include "include/painted.glsl"
//! vertex = "particles.vert"
//! geometry = "sorted_debris.geom"

void main() { color = paint; }
