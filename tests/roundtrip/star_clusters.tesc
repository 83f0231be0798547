#version 450
// At whole odd levels, fractional spacing is equal spacing.
layout(vertices = 2) out;
layout(location = 0) in vec4 state[];
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 ends[];
layout(location = 1) patch out vec4 glow;

void main() {
  int id = gl_InvocationID;
  ends[gl_InvocationID] = state[id];
  gl_TessLevelOuter[id] = state[id].z > 0 ? 5 : 1;
  gl_TessLevelOuter[id + 2] = 3;
  gl_TessLevelInner[id] = state[id].w > 0 ? 5 : 3;
  if (id == 1) glow = tint[0] * tint[1];
}
