#version 450
// Draws each triangle that faces the eye, and a fin on each edge whose neighbour does not.
#include "include/view.glsl"
layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 15) out;
layout(location = 0) in vec4 point[];
layout(location = 1) in vec3 facing[];
layout(location = 0) out vec4 paint;

bool faces_eye(int a, int b, int c) {
  precise vec3 u = point[b].xyz - point[a].xyz, v = point[c].xyz - point[a].xyz;
  precise vec3 shares = (u.yzx * v.zxy - u.zxy * v.yzx) * (eye - point[a].xyz);
  precise float side = shares.x + shares.y + shares.z;
  return side > 0;
}

void put(int vertex, float swell, vec4 shade) {
  precise vec4 placed = point[vertex] * vec4(vec3(swell), 1);
  gl_Position = transform(view_projection, placed);
  paint = shade;
  EmitVertex();
}

void main() {
  if (!faces_eye(0, 2, 4)) return;
  for (int i = 0; i < 6; i += 2) put(i, 1, vec4(0.5 + 0.5 * facing[i], 1));
  EndPrimitive();
  for (int start = 0; start < 6; start += 2) {
    int end = (start + 2) % 6;
    if (faces_eye(start, start + 1, end)) continue;
    for (int i = 0; i < 4; ++i) put(i < 2 ? start : end, (i & 1) == 0 ? 1 : 1.125, vec4(0.1, 0, i & 1, 1));
    EndPrimitive();
  }
}
