// 3840 by 2160.
#include "../../tests/roundtrip/sky.frag"
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (3840, 2160)
