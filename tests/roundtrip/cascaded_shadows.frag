#version 450
// Picks a cascade by distance, and filters it with offset comparisons.
#include "include/mesh_pixel.glsl"
//! cascades = texture("r32f", 8, 8, 3, low=0.85, sampler=sampler("nearest", "clamp", shadow=1))
layout(set = 1, binding = 1) uniform sampler2DArrayShadow cascades;
layout(set = 1, binding = 2) uniform Splits { vec4 splits[3]; };  //! Splits = floats(12, 0.3, 0.5)

void main() {
  int cascade = 0;
  while (cascade < 2 && distance(eye, world) > 2.5 + cascade) ++cascade;
  vec4 seen = sun_projection * vec4(world, 1);
  vec4 at = vec4(seen.xy / seen.w * splits[cascade].xy + 0.5, cascade, seen.z / seen.w);
  vec4 near = textureGather(cascades, at.xyz, at.w);
  vec4 far = textureGatherOffset(cascades, at.xyz, at.w, ivec2(2, -1));
  color = vec4(sunlit(vec3(dot(near + far, vec4(0.125)))), cascade / 2.0);
}
