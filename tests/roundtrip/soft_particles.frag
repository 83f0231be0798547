#version 450
// Additive sprites that fade where they near the scene.
//! vertex = "billboards.vert"
layout(location = 0) noperspective in vec2 corner;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 color;  //! color = target("rgba32f", blend="add")
layout(binding = 1) uniform sampler2D distances;  //! distances = texture("r32f", 64, 64, low=2, high=6)

void main() {
  float gap = texelFetch(distances, ivec2(gl_FragCoord.xy), 0).x - 1 / gl_FragCoord.w;
  color = tint * clamp(gap, 0, 1) * smoothstep(0.0, 1.0, 1 - length(corner));
}
