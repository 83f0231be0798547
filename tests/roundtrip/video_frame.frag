#version 450
// Converts planar video, which it reads from integer images.
//! vertex = "full_screen.vert"
layout(location = 0) out uvec4 color;  //! color = target("rgba8ui")
layout(location = 1) out ivec2 chroma;  //! chroma = target("rg32i")
layout(binding = 0) uniform usampler2D lumas;  //! lumas = texture("r8ui", 64, 64, high=255, sampler=sampler("nearest"))
layout(binding = 1, rgba8ui) readonly uniform uimage2D chromas;  //! chromas = texture("rgba8ui", 32, 32, high=255)

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  int y = 298 * (int(texelFetch(lumas, at, 0).x) - 16) + 128;
  chroma = ivec2(imageLoad(chromas, at / 2).xy) - 128;
  ivec3 rgb = y + ivec3(459 * chroma.y, -55 * chroma.x - 136 * chroma.y, 541 * chroma.x);
  color = uvec4(clamp(rgb >> 8, 0, 255), 255);
}
