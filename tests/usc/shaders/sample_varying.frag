#version 450
//! vertex = "triangle.vert"
layout(location = 0) in vec4 colour;
layout(location = 0) out vec4 target;
void main() { target = colour * vec4(0.5, 0.25, 0.75, 1.0); }
