#version 450
// Four control points for each guide hair. An instance is one lock.
//! vertices = 24
//! instances = 3
layout(location = 0) in vec4 sway;  //! sway = attribute("rgba32f", floats(96, -0.3, 0.3))
layout(location = 1) in vec4 root;  //! root = attribute("rgba16f", floats(12, -1, 1), instanced=1)
layout(location = 0) out vec4 point;

void main() {
  precise vec3 placed = root.xyz + sway.xyz;
  placed.y += 0.6 - 0.5 * float(gl_VertexIndex % 4);
  point = vec4(placed, 1);
}
