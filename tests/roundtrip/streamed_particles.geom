#version 450
// Steps each particle into next frame's buffer. Old ones die, and a few burst into several.
layout(points) in;
layout(points, max_vertices = 5) out;
layout(push_constant) uniform Clock { float step_time; };  //! Clock = pack(0.125)
layout(location = 0) in vec4 state[];
layout(location = 1) in vec4 tint[];
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };
layout(location = 0, xfb_buffer = 0, xfb_offset = 16) out vec4 paint;
//! xfb_buffer0 = floats(2048)
layout(location = 1, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 36) out vec4 next_state;

void main() {
  int count = state[0].w < -0.5 ? 0 : state[0].w > 0.6 ? 2 + gl_PrimitiveIDIn % 4 : 1;
  for (int i = 0; i < count; ++i) {
    precise vec4 moved = state[0] + vec4(float(i) * 0.5, 1 - float(i), 0, -1) * step_time;
    next_state = moved;
    paint = tint[0] / (1 + i);
    gl_Position = vec4(moved.xy, 0.5, 1.25);
    gl_PointSize = 2;
    EmitVertex();
  }
}
