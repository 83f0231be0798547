// 4 million values.
#include "../../tests/roundtrip/wave_compaction.comp"
//! groups = (32768,)
//! Values = tiled(uints(1024), 4096)
//! Kept = zero_uints(128 * 32768)
