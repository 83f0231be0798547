#version 450
// Samples in a counted loop that pixels leave by a break, and discards before and after it.
//! vertex = "full_screen.vert"
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform sampler2D scene;
layout(push_constant) uniform Push { int steps; };  //! Push = pack(5)

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  if (pixel.y / 2 % 7 == 3) discard;
  colour = vec4(0);
  for (int i = 0; i < steps; ++i) {
    vec4 tap = texture(scene, uv + i * 0.0625);
    if (i == pixel.x / 2 % 7) break;
    if (i == pixel.y / 2 % 4) continue;
    colour += tap * 0.25;
  }
  if (pixel.x % 5 == 0) discard;
}
