#version 450
// Layers of cut-out leaves at 3840 by 2160: a discard between samples.
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (3840, 2160)
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D leaves;  //! leaves = texture("rgba8", 64, 64, sampler=sampler(filter="nearest"))
layout(binding = 1) uniform sampler2D detail;  //! detail = texture("rgba8", 64, 64)
layout(binding = 2) uniform Tint { vec4 tints[2]; };  //! Tint = floats(8, 0.2, 1)

void main() {
  vec4 leaf = texelFetch(leaves, ivec2(gl_FragCoord.xy) / 24 & 63, 0);
  if (leaf.a < 0.3) discard;
  vec3 veins = texture(detail, uv * 3).rgb;
  color = vec4(mix(tints[0].rgb, tints[1].rgb, leaf.rgb) * (0.5 + veins), 1);
}
