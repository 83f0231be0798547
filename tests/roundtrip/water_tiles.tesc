#version 450
// Four invocations each average a row of the tile, and set one edge's level from another's row.
layout(vertices = 4) out;
layout(location = 0) in vec4 sea[];
layout(location = 0) out vec4 row[];
layout(location = 1) patch out vec4 slopes[4];

void main() {
  vec4 sum = vec4(0);
  for (int i = 0; i < 4; ++i) sum += sea[4 * gl_InvocationID + i];
  row[gl_InvocationID] = sum / 4;
  barrier();
  vec4 next = row[(gl_InvocationID + 1) % 4];
  slopes[gl_InvocationID] = next - row[gl_InvocationID];
  gl_TessLevelOuter[gl_InvocationID] = 9 * next.w;
  if (gl_InvocationID < 2) gl_TessLevelInner[gl_InvocationID] = 9 * next.z;
}
