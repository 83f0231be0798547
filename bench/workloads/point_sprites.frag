// 262,144 particles.
#include "../../tests/roundtrip/point_sprites.frag"
//! vertex = "../../tests/roundtrip/particles.vert"
//! geometry = "../../tests/roundtrip/point_sprites.geom"
//! vertices = 262144
//! seed = attribute("rgba16f", floats(4 * 262144, -1, 1))
//! shade = attribute("rgba8", floats(4 * 262144))
//! Look = pack(0.0234375)
//! size = (1024, 1024)
