#version 450
// With no geometry shader, the primitive id is the patch's.
#include "include/view.glsl"
//! vertex = "control_points.vert"
//! tess_control = "pn_triangles.tesc"
//! tess_evaluation = "pn_triangles.tese"
//! patch_size = 3
//! mesh = torus(8, 5)
//! cull = "back"
layout(location = 0) in vec3 world_normal;
layout(location = 0) out vec4 color;
layout(location = 1) out uint patch_id;  //! patch_id = target("r32ui")

void main() {
  color = vec4(vec3(0.8, 0.5, 0.3) * (0.2 + max(dot(normalize(world_normal), sun), 0)), 1);
  patch_id = gl_PrimitiveID + 1;
}
