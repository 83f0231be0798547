#version 450
layout(vertices = 4) out;
layout(location = 0) in vec4 point[];
layout(location = 0) out vec4 guide[];

void main() {
  guide[gl_InvocationID] = point[gl_PatchVerticesIn - 1 - gl_InvocationID];
  gl_TessLevelOuter[0] = 1 + gl_PrimitiveID % 4;
  gl_TessLevelOuter[1] = point[0].z > 0 ? 8 : 3.5;
}
