#version 460
// A triangle in perspective, with one colour in each location.
//! size = (24, 16)
layout(location = 0) out vec4 colours[3];
layout(location = 3) out uvec2 tags;

const vec4 kCorners[] = {{-0.75, -0.875, 0.25, 1}, {1.75, -0.5, 1, 2}, {-1, 3.5, 3, 4}};
const vec4 kColours[] = {{1, 0.125, 0, 0.25}, {0, 1, 0.25, 1}, {0.375, 0, 1, 0.75}};

void main() {
  gl_Position = kCorners[gl_VertexIndex];
  colours = vec4[](kColours[gl_VertexIndex], kColours[gl_VertexIndex].wzyx, kColours[2 - gl_VertexIndex]);
  tags = uvec2(0x7fc00001 + gl_VertexIndex, 42);
}
