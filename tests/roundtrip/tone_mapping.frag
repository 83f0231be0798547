#version 450
// Exposure, a vignette, a filmic curve, a grading table and grain.
#include "include/screen.glsl"
#include "include/hash.glsl"
//! grading = texture("rgba16f", 8, 8, 8, low=0.4, high=0.6, sampler=sampler(wrap="clamp"))
layout(binding = 1) uniform sampler3D grading;
layout(push_constant) uniform Push { float exposure, vignette, grain; };  //! Push = pack(-0.7, 1.2, 0.04)

void main() {
  vec2 outward = uv - 0.5;
  vec3 light = texture(frame, uv).rgb * exp2(exposure) * (1 - vignette * dot(outward, outward));
  vec3 shown = to_srgb(filmic(light));
  color = vec4(shown * 1.5 * texture(grading, shown).rgb + grain * lattice(ivec2(gl_FragCoord.xy)), 1);
}
