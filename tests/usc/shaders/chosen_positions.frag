#version 460
//! vertex = "level_triangle.vert"
//! samples = 4
layout(location = 0) in vec4 colours[3];
layout(location = 0) out vec4 target;  //! target = target("rgba32f")

void main() {
  vec4 moved = interpolateAtOffset(colours[0], vec2(0.25, -0.4375));
  vec4 sampled = interpolateAtSample(colours[1], 2);
  vec4 inside = interpolateAtCentroid(colours[2]);
  target = 20 * (moved * moved + sampled * sampled) + 10 * inside;
}
