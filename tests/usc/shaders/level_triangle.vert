#version 460
// A triangle whose w is 2 throughout. Mesa 22's lavapipe divides by the w of a pixel's centre
// wherever it interpolates, so only here is it a reference for centroids and samples.
//! size = (24, 16)
layout(location = 0) out vec4 colours[3];

const vec4 kCorners[] = {{-1.5, -1.75, 0.5, 2}, {1.75, -0.5, 1, 2}, {-0.5, 1.75, 1.5, 2}};
const vec4 kColours[] = {{1, 0.125, 0, 0.25}, {0, 1, 0.25, 1}, {0.375, 0, 1, 0.75}};

void main() {
  gl_Position = kCorners[gl_VertexIndex];
  colours = vec4[](kColours[gl_VertexIndex], kColours[gl_VertexIndex].wzyx, kColours[2 - gl_VertexIndex]);
}
