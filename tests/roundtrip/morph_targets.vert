#version 450
#include "include/mesh_vertex.glsl"
layout(binding = 1) readonly buffer Deltas { vec4 deltas[]; };  //! Deltas = floats(2048, -0.1, 0.1)
//! Push = pack(3, 0.9, 0.0, 0.4, 0.7)
layout(push_constant) uniform Push { int count; float weights[4]; };

void main() {
  precise vec4 morphed = position;
  for (int i = 0; i < count; ++i) {
    if (weights[i] != 0) morphed.xyz += weights[i] * deltas[i * 128 + gl_VertexIndex].xyz;
  }
  emit(morphed, mat3(1));
}
