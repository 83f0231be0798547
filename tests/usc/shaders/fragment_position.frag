#version 460
//! vertex = "triangle.vert"
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = gl_FragCoord; }
