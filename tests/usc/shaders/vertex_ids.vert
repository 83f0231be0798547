#version 460
//! size = (24, 16)
//! vertices = 36
//! instances = 3
//! base_vertex = 6
layout(location = 0) out vec4 colour;

void main() {
  int vertex = gl_VertexIndex - gl_BaseVertex;
  vec2 corner = vec2(vertex / 3 * 2, gl_InstanceIndex * 4) + vec2(vertex % 3 == 1, vertex % 3 == 2) * vec2(2, 4);
  gl_Position = vec4(corner / vec2(12, 8) - 1, 0, 1);
  colour = vec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseVertex, 1 + gl_BaseInstance + 2 * gl_DrawID);
}
