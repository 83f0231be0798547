#version 460
//! vertex = "vertex_transform.vert"
layout(location = 0) in vec4 colour;
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = colour; }
