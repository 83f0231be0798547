// 1536 by 1536 rays.
#include "../../tests/roundtrip/ray_march.comp"
//! groups = (192, 192)
//! Pixels = zero_floats(1536 * 1536 * 4)
//! Push = pack(1536, 96)
