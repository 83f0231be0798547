#version 450
// Hands each of a mesh's vertices on in world space.
//! mesh = torus()
layout(location = 0) in vec4 position;  //! position = attribute("rgb32f", "position")
layout(location = 1) in vec3 normal;  //! normal = attribute("rgba16_snorm", "normal")
layout(location = 0) out vec4 point;
layout(location = 1) out vec3 facing;

void main() {
  point = position;
  facing = normal;
}
