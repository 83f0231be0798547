#version 450
// Sorts debris into three streams by its distance. Only the near pieces are drawn, and the far
// ones overflow their buffer.
layout(points) in;
layout(points, max_vertices = 3) out;
layout(location = 0) in vec4 state[];
layout(location = 1) in vec4 tint[];
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
//! xfb_buffer0 = zero_floats(1024)
layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 paint;
//! xfb_buffer1 = zero_floats(1024)
layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out vec3 middle_place;
//! xfb_buffer2 = zero_floats(256)
layout(location = 2, stream = 1, xfb_buffer = 2, xfb_offset = 0) out float middle_age;
//! xfb_buffer3 = uints(41)
layout(location = 3, stream = 2, xfb_buffer = 3, xfb_offset = 0) out uvec2 far_piece;

void main() {
  if (state[0].z < 0) {
    gl_Position = vec4(state[0].xy, 0.5, 1);
    gl_PointSize = 3;
    paint = tint[0];
    EmitStreamVertex(0);
  }
  if (abs(state[0].z) < 0.4) {
    middle_place = state[0].xyz;
    middle_age = state[0].w;
    EmitStreamVertex(1);
  }
  if (state[0].z > 0.3) {
    far_piece = uvec2(gl_PrimitiveIDIn, floatBitsToUint(state[0].z));
    EmitStreamVertex(2);
  }
}
