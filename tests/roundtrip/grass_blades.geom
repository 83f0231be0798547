#version 450
// Widens each segment of a blade into a ribbon.
#include "include/view.glsl"
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;
layout(location = 0) in vec4 spine[];
layout(location = 1) in vec4 shade[];
layout(location = 0) out vec4 paint;

void main() {
  int lower = spine[0].y < spine[1].y ? 0 : 1;
  for (int i = 0; i < 4; ++i) {
    int end = lower ^ i >> 1;
    precise vec4 placed = vec4(spine[end].xyz, 1);
    placed.x += (i & 1) == 0 ? -spine[end].w : spine[end].w;
    gl_Position = transform(view_projection, placed);
    paint = shade[end];
    EmitVertex();
  }
}
