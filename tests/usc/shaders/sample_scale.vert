#version 450
//! size = (24, 16)
//! position = attribute("rgba32f", values(-1.0, -1.0, 0.5, 1.0, 1.0, -1.0, 0.5, 1.0, 0.0, 1.0, 0.5, 1.0))
//! scale = attribute("rgba32f", values(0.75, 0.5, 1.0, 1.0, 1.5, 1.0, 2.0, 2.0, 1.0, 3.0, 1.0, 4.0))
layout(location = 0) in vec4 position;
layout(location = 1) in vec4 scale;
void main() { gl_Position = position * scale; }
