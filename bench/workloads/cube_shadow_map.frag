// 131,072 triangles, each for six faces.
#include "../../tests/roundtrip/cube_shadow_map.frag"
//! vertex = "../../tests/roundtrip/control_points.vert"
//! geometry = "../../tests/roundtrip/cube_shadow_map.geom"
//! mesh = torus_on_plane(256, 256)
//! size = (512, 512, 6)
