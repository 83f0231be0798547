#version 450
#include "include/mesh_vertex.glsl"
//! mesh = torus(8, 4)
//! instances = 5
layout(location = 4) in vec4 plant;  //! plant = attribute("rgba32f", floats(20, -1, 1), instanced=1)
layout(location = 4) flat out int species;

void main() {
  precise vec4 placed = vec4(position.xyz * 0.5 + plant.xyz, 1);
  precise float gust = abs(fract(time + plant.w) * 2 - 1);
  placed.x += gust * position.y * position.y;
  emit(placed, mat3(1));
  species = gl_InstanceIndex % 3;
}
