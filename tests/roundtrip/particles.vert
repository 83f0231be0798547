#version 450
// Hands each particle on as it is.
//! vertices = 150
layout(location = 0) in vec4 seed;  //! seed = attribute("rgba16f", floats(600, -1, 1))
layout(location = 1) in vec4 shade;  //! shade = attribute("rgba8", floats(600))
layout(location = 0) out vec4 state;
layout(location = 1) out vec4 tint;

void main() {
  state = seed;
  tint = shade;
}
