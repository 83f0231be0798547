// 2048 by 2048.
#include "../../tests/roundtrip/temporal_antialiasing.frag"
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (2048, 2048)
//! frame = enlarged(texture("rgba16f", 64, 16, high=2), 32, 128)
