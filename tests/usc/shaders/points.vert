#version 460
//! vertices = 6
//! topology = "points"
//! size = (32, 16)
out gl_PerVertex { vec4 gl_Position; float gl_PointSize; };

void main() {
  gl_Position = vec4(gl_VertexIndex % 3 * 0.625 - 0.625, gl_VertexIndex / 3 - 0.5, 0.5, 1);
  gl_PointSize = 2 + gl_VertexIndex % 4 * 2;
}
