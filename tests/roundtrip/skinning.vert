#version 450
#include "include/mesh_vertex.glsl"
layout(location = 4) in uvec4 joints;  //! joints = attribute("rgba8ui", uints(512, 8))
layout(location = 5) in vec3 weights;  //! weights = attribute("rgba16f", floats(512, 0, 0.33))
layout(binding = 1) uniform Bones { mat4 bones[8]; };  //! Bones = poses(8)

void main() {
  precise vec4 shares = vec4(weights, 1 - weights.x - weights.y - weights.z), posed = vec4(0);
  for (int i = 0; i < 4; ++i) posed += shares[i] * transform(bones[joints[i]], position);
  emit(posed, mat3(bones[joints.w]));
}
