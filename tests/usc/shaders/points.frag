#version 460
//! vertex = "points.vert"
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = vec4(gl_PointCoord, gl_FrontFacing, 1); }
