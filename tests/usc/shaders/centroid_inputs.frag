#version 460
//! vertex = "level_triangle.vert"
//! samples = 4
layout(location = 0) smooth centroid in vec4 colours[3];
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

// Squared, so that where in the pixel it is taken still shows after the samples are averaged.
void main() { target = 50 * colours[0] * colours[0] + colours[1]; }
