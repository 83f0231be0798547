// 131,072 bodies, each pulled by 8,192.
#include "../../tests/roundtrip/n_body.comp"
//! groups = (1024,)
//! Bodies = tiled(floats(4096, 0, 8), 128)
//! Forces = zero_floats(4 * 131072)
//! Push = pack(8192, 0.5)
