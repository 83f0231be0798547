// 2048 by 2048.
#include "../../tests/roundtrip/matrix_product.comp"
//! groups = (128, 128)
//! A = tiled(floats(4096, -0.1, 0.1), 1024)
//! B = tiled(floats(4096, -0.1, 0.1), 1024)
//! Product = zero_floats(2048 * 2048)
//! Push = pack(2048)
