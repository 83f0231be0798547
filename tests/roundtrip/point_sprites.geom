#version 450
// Each living particle becomes a square that faces the eye.
#include "include/view.glsl"
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
layout(push_constant) uniform Look { float radius; };  //! Look = pack(0.375)
layout(location = 0) in vec4 state[];
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec4 paint;

void main() {
  if (state[0].w < -0.6) return;
  vec4 centre = transform(view_projection, vec4(state[0].xyz, 1));
  for (int i = 0; i < 4; ++i) {
    corner = vec2(i & 1, i >> 1) * 2 - 1;
    precise vec4 placed = centre + vec4(corner * radius * (1 + 0.75 * state[0].w), 0, 0);
    gl_Position = placed;
    gl_PrimitiveID = 3 * gl_PrimitiveIDIn + 1;
    paint = tint[0];
    EmitVertex();
  }
}
