#version 450
#include "include/painted.glsl"
//! vertex = "particles.vert"
//! tess_control = "star_clusters.tesc"
//! tess_evaluation = "star_clusters.tese"
//! vertices = 90

void main() { color = paint; }
