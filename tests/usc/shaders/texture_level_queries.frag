#version 460
#include "include/colour.glsl"
layout(binding = 0) uniform sampler2D plane;  //! plane = texture("rgba32f", 32, 32, levels=3)
//! shadows = texture("r32f", 32, 32, levels=4, sampler=sampler(shadow=1))
layout(binding = 1) uniform sampler2DShadow shadows;

void main() {
  // Each quad's step is a power of two, where every host's logarithm is exact.
  vec2 at = gl_FragCoord.xy * exp2(int(gl_FragCoord.y) / 2 % 7 - 7) + 0.013;
  target = vec4(textureQueryLod(plane, at), texture(shadows, vec3(at, 0.5)), 1);
}
