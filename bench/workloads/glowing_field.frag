// 1920 by 1080 rays.
#include "../../tests/roundtrip/glowing_field.frag"
//! vertex = "../../tests/roundtrip/full_screen.vert"
//! size = (1920, 1080)
