// 262,144 particles.
#include "../../tests/roundtrip/streamed_particles.frag"
//! vertex = "../../tests/roundtrip/particles.vert"
//! geometry = "../../tests/roundtrip/streamed_particles.geom"
//! vertices = 262144
//! seed = attribute("rgba16f", floats(4 * 262144, -1, 1))
//! shade = attribute("rgba8", floats(4 * 262144))
//! xfb_buffer0 = zero_floats(9 * 393216)
//! size = (1024, 1024)
