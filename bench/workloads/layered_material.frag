#version 450
// Samples in branches, written to four targets at 3840 by 2160.
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (3840, 2160)
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 albedo;  //! albedo = target("rgba8")
layout(location = 1) out vec4 normal;  //! normal = target("rgb10_a2")
layout(location = 2) out vec4 glow;  //! glow = target("rgba16f")
layout(location = 3) out vec2 surface;  //! surface = target("rg8")
layout(binding = 0) uniform sampler2D layers[3];  //! layers = (texture("rgba8", 64, 64), texture("rgba8", 32, 32))

void main() {
  ivec2 tile = ivec2(gl_FragCoord.xy) >> 3;
  vec4 base = texture(layers[0], uv * 2);
  if ((tile.x ^ tile.y) % 3 == 0) base = mix(base, texture(layers[1], uv * 5), base.a);
  else if ((tile.x & 4) != 0) base *= texture(layers[2], uv * 3 + 0.25);
  albedo = vec4(base.rgb, 1);
  normal = vec4(0.5 + 0.5 * normalize(base.rgb - vec3(0.5, 0.5, -1)), 0);
  glow = vec4(base.rgb * base.a * 4, 1);
  surface = base.ag;
}
