#version 460
//! vertex = "triangle.vert"
//! samples = 4
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() { target = vec4(fract(gl_FragCoord.xy) * (gl_SampleID + 1), gl_SampleID * gl_SampleID, 1); }
