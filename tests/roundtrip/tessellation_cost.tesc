#version 450
// Levels of every size, with fractions, and some that drop the patch.
layout(vertices = 3) out;
layout(location = 0) in vec4 state[];
layout(location = 0) out float weight[];

void main() {
  weight[gl_InvocationID] = state[gl_InvocationID].w;
  gl_TessLevelOuter[gl_InvocationID] = 4.5 + 5 * state[gl_InvocationID].x;
  if (gl_InvocationID == 2) gl_TessLevelInner[0] = 4.5 + 3 * state[1].y;
}
