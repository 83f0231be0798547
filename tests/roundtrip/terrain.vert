#version 450
#include "include/mesh_vertex.glsl"
//! mesh = plane(8, 8)
layout(binding = 1) uniform sampler2D heights;  //! heights = texture("r16f", 16, 16)

void main() {
  precise vec4 raised = position;
  raised.y += texelFetch(heights, ivec2(gl_VertexIndex % 9, gl_VertexIndex / 9), 0).x;
  emit(raised, mat3(1));
}
