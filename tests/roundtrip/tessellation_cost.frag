#version 450
#include "include/painted.glsl"
//! vertex = "particles.vert"
//! tess_control = "tessellation_cost.tesc"
//! tess_evaluation = "tessellation_cost.tese"
//! geometry = "tessellation_cost.geom"
//! size = (8, 8)
//! color = target("rgba32f", "add")

void main() { color = paint; }
