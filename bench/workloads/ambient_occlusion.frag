// 16 taps at 3840 by 2160.
#include "../../tests/roundtrip/ambient_occlusion.frag"
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (3840, 2160)
//! frame = enlarged(texture("rgba16f", 64, 64, high=2), 4, 4)
