#version 450
#include "include/mesh_vertex.glsl"

void main() { emit(position, mat3(1)); }
