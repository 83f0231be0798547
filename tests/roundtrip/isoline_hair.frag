#version 450
#include "include/painted.glsl"
//! vertex = "isoline_hair.vert"
//! tess_control = "isoline_hair.tesc"
//! tess_evaluation = "isoline_hair.tese"
//! depth = True

void main() { color = paint; }
