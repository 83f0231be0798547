#version 460
// Most of this can go to a preamble, some of it from under branches that guard a load.
#include "include/close.glsl"

layout(binding = 3) uniform Scene { mat4 view, model; uvec4 counts; vec4 weights[8]; };
//! Scene = pack(floats(32, -1, 1), 3, 100000000, 0, 1, floats(32))

void main() {
  put(view * model * real4());
  float scale = counts.x < 8 ? weights[counts.x].x : 1;
  if (counts.y < 8) scale += weights[counts.y].y;
  for (uint i = 0; i < counts.x; ++i) put(real(i) * scale * length(weights[counts.w]) + weights[i].z);
  if (ID % 2 == 0 && counts.z == 0) put(sin(view[1][2]) / determinant(mat3(model)));
}
