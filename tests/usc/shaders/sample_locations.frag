#version 460
//! vertex = "level_triangle.vert"
//! samples = 4
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = vec4(gl_SamplePosition * (gl_SampleID + 1), gl_SamplePosition.yx); }
