// A 4096 by 2048 image.
#include "../../tests/roundtrip/separable_blur.comp"
//! groups = (64, 2048)
//! source = enlarged(texture("rgba16f", 64, 16, high=4), 64, 128)
//! blurred = image("rgba16f", 4096, 2048)
