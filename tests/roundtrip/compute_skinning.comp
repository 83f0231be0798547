#version 450
// Blends four bones for each vertex, from packed indices and weights.
layout(local_size_x = 64) in;  //! groups = (2,)
layout(binding = 0) readonly buffer Rest { float rest[]; };  //! Rest = floats(384, -1, 1)
layout(binding = 1) readonly buffer Skin { uvec2 skin[]; };  //! Skin = uints(256)
layout(binding = 2) uniform Bones { mat4 bones[16]; };  //! Bones = poses(16, 1)
layout(binding = 3) buffer Posed { float posed[]; };  //! Posed = zero_floats(384)

void main() {
  uint at = gl_GlobalInvocationID.x;
  vec4 weights = unpackUnorm4x8(skin[at].y);
  mat4 blend = mat4(0);
  for (int i = 0; i < 4; ++i) blend += weights[i] * bones[bitfieldExtract(skin[at].x, 8 * i, 4)];
  vec4 position = blend * vec4(rest[3 * at], rest[3 * at + 1], rest[3 * at + 2], 1);
  for (int i = 0; i < 3; ++i) posed[3 * at + i] = position[i] / position.w;
}
