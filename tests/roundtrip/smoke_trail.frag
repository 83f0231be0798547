#version 450
#include "include/painted.glsl"
//! vertex = "particles.vert"
//! geometry = "smoke_trail.geom"
//! topology = "line_strip_adjacency"
//! vertices = 80

void main() { color = paint; }
