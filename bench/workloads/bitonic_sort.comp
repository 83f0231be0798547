// 8 million keys.
#include "../../tests/roundtrip/bitonic_sort.comp"
//! groups = (16384,)
//! Keys = tiled(uints(4096), 2048)
//! Sorted = zero_uints(512 * 16384)
