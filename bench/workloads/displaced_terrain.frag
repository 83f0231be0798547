// 16,384 patches of up to 128 triangles.
#include "../../tests/roundtrip/displaced_terrain.frag"
//! vertex = "../../tests/roundtrip/control_points.vert"
//! tess_control = "../../tests/roundtrip/displaced_terrain.tesc"
//! tess_evaluation = "../../tests/roundtrip/displaced_terrain.tese"
//! mesh = quads(plane(128, 128))
//! size = (1024, 1024)
