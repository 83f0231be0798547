#version 450
// A thick line, whose joints follow the segments on either side.
layout(lines_adjacency) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 state[];
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 paint;

void main() {
  for (int i = 0; i < 4; ++i) {
    int joint = 1 + i / 2;
    precise vec2 along = state[joint + 1].xy - state[joint - 1].xy;
    precise vec2 placed = state[joint].xy + vec2(-along.y, along.x) * ((i & 1) == 0 ? 0.03125 : -0.03125);
    gl_Position = vec4(placed, 0.5, 1);
    paint = vec4(tint[joint].rgb, gl_PrimitiveIDIn / 80.0);
    EmitVertex();
  }
}
