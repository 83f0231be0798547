#version 450
#include "include/mesh_vertex.glsl"
out float gl_ClipDistance[1];

void main() {
  emit(position, mat3(1));
  precise float above = 0.5 - position.y - 0.25 * position.x;
  gl_ClipDistance[0] = above;
}
