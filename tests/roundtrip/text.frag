#version 450
// Glyphs from a distance field, with an outline, blended by alpha.
//! vertex = "billboards.vert"
//! instances = 4
layout(location = 0) noperspective in vec2 corner;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 color;  //! color = target("rgba32f", blend="alpha")
layout(binding = 1) uniform sampler2D glyphs;  //! glyphs = texture("r32f", 32, 32)

void main() {
  float field = texture(glyphs, corner * 0.5 + 0.5).x - 0.5, edge = fwidthFine(field) + 0.2;
  color = vec4(tint.rgb * smoothstep(0, edge, field), smoothstep(-edge, edge, field));
}
