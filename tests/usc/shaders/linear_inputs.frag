#version 460
//! vertex = "triangle.vert"
layout(location = 0) noperspective in vec4 colours[3];
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = colours[0] - colours[2].yxwz; }
