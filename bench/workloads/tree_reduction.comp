// 32 million values.
#include "../../tests/roundtrip/tree_reduction.comp"
//! groups = (32768,)
//! Values = tiled(floats(4096, -1, 1), 8192)
//! Sums = zero_floats(32768)
