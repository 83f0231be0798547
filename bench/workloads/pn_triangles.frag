// 65,536 patches.
#include "../../tests/roundtrip/pn_triangles.frag"
//! vertex = "../../tests/roundtrip/control_points.vert"
//! tess_control = "../../tests/roundtrip/pn_triangles.tesc"
//! tess_evaluation = "../../tests/roundtrip/pn_triangles.tese"
//! mesh = torus(256, 128)
//! size = (1024, 1024)
