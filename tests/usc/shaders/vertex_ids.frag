#version 460
//! vertex = "vertex_ids.vert"
layout(location = 0) flat in vec4 colour;
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = colour; }
