// 131,072 triangles.
#include "../../tests/roundtrip/silhouettes.frag"
//! vertex = "../../tests/roundtrip/control_points.vert"
//! geometry = "../../tests/roundtrip/silhouettes.geom"
//! mesh = with_adjacency(torus(256, 256))
//! size = (1024, 1024)
