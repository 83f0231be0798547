#version 450
// A tuft grows from each point.
layout(vertices = 1) out;
layout(location = 0) in vec4 state[];
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 root[];
layout(location = 1) patch out vec4 green;

void main() {
  root[gl_InvocationID] = state[0];
  green = tint[0] * vec4(0.4, 1, 0.3, 1);
  gl_TessLevelOuter[0] = state[0].y < -0.7 ? 0 : 2;
  gl_TessLevelOuter[1] = state[0].z > 0 ? 4 : 2;
}
