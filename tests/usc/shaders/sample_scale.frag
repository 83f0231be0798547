#version 450
//! vertex = "sample_scale.vert"
layout(location = 0) out vec4 target;  //! target = target("rgba32f")
void main() { target = gl_FragCoord; }
