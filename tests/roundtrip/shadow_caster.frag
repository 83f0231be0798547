#version 450
// Depth alone, dithered away by a table.
//! vertex = "mesh.vert"
const int THRESHOLDS[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
layout(push_constant) uniform Push { int opacity; };  //! Push = pack(11)

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy) & 3;
  if (THRESHOLDS[at.y * 4 + at.x] >= opacity) discard;
}
