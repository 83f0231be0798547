#version 450
#include "include/mesh_vertex.glsl"
layout(location = 4) centroid out vec2 strand;

void main() {
  emit(position, mat3(1));
  strand = uv / 4;
}
