#version 460
//! vertex = "triangle.vert"
layout(location = 0) in vec4 colours[3];
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = vec4(colours[0].yz, colours[1].w, colours[2].x + colours[2].w); }
