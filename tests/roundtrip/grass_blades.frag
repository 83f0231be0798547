#version 450
#include "include/painted.glsl"
//! vertex = "particles.vert"
//! tess_control = "grass_blades.tesc"
//! tess_evaluation = "grass_blades.tese"
//! geometry = "grass_blades.geom"
//! vertices = 70
//! depth = True

void main() { color = paint; }
