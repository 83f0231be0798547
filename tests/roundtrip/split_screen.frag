#version 450
#include "include/painted.glsl"
//! vertex = "control_points.vert"
//! geometry = "split_screen.geom"
//! mesh = torus(8, 4)
//! depth = False
//! size = (96, 48)
//! viewports = ((0, 0, 48, 48), (48, 0, 48, 48))

void main() { color = paint; }
