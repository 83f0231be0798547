// Stripes that are averaged over four places in each pixel, with interpolateAtOffset. The guest
// moves its weights by their derivatives, and interpolates with the result.
#version 450
//! vertex = "full_screen.vert"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
  const vec2 places[4] = {{-0.125, -0.375}, {0.375, -0.125}, {-0.375, 0.125}, {0.125, 0.375}};
  colour = vec4(0);
  for (int i = 0; i < 4; ++i) {
    vec2 at = interpolateAtOffset(uv, places[i]);
    colour += vec4(0.5 + 0.5 * sin(at * 9), at) / 4;
  }
}
