// 32 million values.
#include "../../tests/roundtrip/wave_reduction.comp"
//! groups = (32768,)
//! Values = tiled(uints(4096), 8192)
//! Totals = zero_uints(3 * 32768)
