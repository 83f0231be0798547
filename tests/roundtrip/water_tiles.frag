#version 450
#include "include/painted.glsl"
//! vertex = "water_tiles.vert"
//! tess_control = "water_tiles.tesc"
//! tess_evaluation = "water_tiles.tese"
//! patch_size = 16
//! color = target("rgba32f", "add")

void main() { color = gl_FrontFacing ? paint : -paint; }
