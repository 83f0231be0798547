#version 450
#include "include/painted.glsl"
//! vertex = "control_points.vert"
//! geometry = "silhouettes.geom"
//! mesh = with_adjacency(torus())

void main() { color = paint; }
