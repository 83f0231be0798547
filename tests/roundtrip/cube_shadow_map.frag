#version 450
//! vertex = "control_points.vert"
//! geometry = "cube_shadow_map.geom"
//! mesh = torus_on_plane()
//! size = (32, 32, 6)
layout(location = 0) in vec3 from_lamp;
layout(location = 0) out vec2 range;  //! range = target("rg32f")

void main() { range = vec2(length(from_lamp), gl_Layer); }
