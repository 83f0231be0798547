#version 450
#include "include/painted.glsl"
//! vertex = "cached_cloth.vert"
//! topology = "triangle_strip"

void main() { color = paint; }
