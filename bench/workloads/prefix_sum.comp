// 8 million values.
#include "../../tests/roundtrip/prefix_sum.comp"
//! groups = (32768,)
//! Values = tiled(uints(1024, 1000), 8192)
//! Sums = zero_uints(256 * 32768)
