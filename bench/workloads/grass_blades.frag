// 65,536 tufts.
#include "../../tests/roundtrip/grass_blades.frag"
//! vertex = "../../tests/roundtrip/particles.vert"
//! tess_control = "../../tests/roundtrip/grass_blades.tesc"
//! tess_evaluation = "../../tests/roundtrip/grass_blades.tese"
//! geometry = "../../tests/roundtrip/grass_blades.geom"
//! vertices = 65536
//! seed = attribute("rgba16f", floats(4 * 65536, -1, 1))
//! shade = attribute("rgba8", floats(4 * 65536))
//! Look = pack(0.0625)
//! size = (1024, 1024)
