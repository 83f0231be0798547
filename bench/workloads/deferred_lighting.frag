// 16 lights at 3840 by 2160.
#include "../../tests/roundtrip/deferred_lighting.frag"
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (3840, 2160)
