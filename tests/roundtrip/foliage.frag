#version 450
// Instanced, swaying, two-sided leaves with an alpha test.
#include "include/mesh_pixel.glsl"
//! vertex = "foliage.vert"
layout(location = 4) flat in int species;
layout(set = 1, binding = 1) uniform sampler2DArray leaves;  //! leaves = texture("rgba8", 16, 16, 3)

void main() {
  vec4 leaf = texture(leaves, vec3(texcoord, species));
  if (leaf.a < 0.4) discard;
  color = vec4(sunlit(leaf.rgb) * (gl_FrontFacing ? 1 : 0.5), 1);
}
