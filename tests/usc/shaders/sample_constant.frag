#version 450
//! vertex = "triangle.vert"
layout(location = 0) out vec4 target;
void main() { target = vec4(1.0, 0.5, 0.25, 1.0); }
