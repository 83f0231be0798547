#version 460
// Four triangles, which face each way in turn. The last is culled.
//! vertices = 12
//! size = (24, 16)
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; float gl_CullDistance[1]; };

void main() {
  int triangle = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
  vec2 at = vec2(corner == 1, corner == 2);
  if (triangle % 2 == 1) at = at.yx;
  gl_Position = vec4(at - vec2(triangle % 2, triangle / 2), 0.5, 1);
  gl_ClipDistance[0] = 0.52 - at.x;
  gl_ClipDistance[1] = at.y - 0.11;
  gl_CullDistance[0] = 2.5 - triangle - at.x / 4;
}
