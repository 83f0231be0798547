#version 460
//! size = (24, 16)
//! mesh = plane(2, 2)
layout(binding = 0) uniform Camera { mat4 view; };
//! Camera = pack(0.25, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.25, 0.125, 0.25, 0.0, 0.125, 0.5, 1.25)
layout(binding = 1) readonly buffer Weights { vec4 weights[]; };  //! Weights = floats(64)
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 colour;

void main() {
  gl_Position = view * position;
  colour = vec4(0);
  for (int i = 0; i <= gl_VertexIndex; ++i) {
    if (weights[i].x < 0.2) continue;
    colour += weights[i];
  }
}
