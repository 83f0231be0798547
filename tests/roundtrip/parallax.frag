#version 450
// Steps through a height field, then interpolates to the crossing.
#include "include/mesh_pixel.glsl"
//! mesh = plane(2, 2)
layout(set = 1, binding = 1) uniform sampler2D heights;  //! heights = texture("r32f", 32, 32)

void main() {
  vec3 view = to_eye() * tangent_frame();
  vec2 stride = view.xy / (abs(view.z) + 0.5) * 0.005, at = texcoord;
  float depth = 0, before = 1, gap = textureLod(heights, at, 0).x;
  while (gap > 0) {
    at -= stride;
    depth += 1.0 / 16;
    before = gap;
    gap = textureLod(heights, at, 0).x - depth;
  }
  color = vec4(sunlit(texture(albedo, at + stride * gap / (gap - before)).rgb), 1);
}
