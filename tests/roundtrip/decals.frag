#version 450
// Projects boxes onto the scene. The branch is uniform, so the sample inside it has derivatives.
#include "include/screen.glsl"
layout(binding = 1) uniform sampler2D atlas;  //! atlas = texture("rgba8", 64, 64, levels=4)
layout(binding = 2) uniform Decals { mat4 boxes[4]; uint enabled; };  //! Decals = pack(poses(4, 0.6), 13)

void main() {
  vec4 point = vec4(uv.x * 2 - 1, texture(frame, uv).a / 4, uv.y * 2 - 1, 1);
  color = texture(frame, uv) / 2;
  for (int i = 0; i < 4; ++i) {
    if ((enabled >> i & 1) == 0) continue;
    vec3 inside = (boxes[i] * point).xyz;
    vec4 decal = texture(atlas, inside.xz);
    color = mix(color, decal, decal.a * clamp(2 - 3 * length(inside), 0, 1));
  }
}
