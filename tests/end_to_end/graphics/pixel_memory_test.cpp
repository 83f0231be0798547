#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"

namespace relane::test {
namespace {

TEST(PixelMemory, GdsLastsForTheWholeDraw) {
  // Two instances, and so at least two waves, count their pixels. The second's numbers are shown.
  Scene{.pixel = R"(s_mov_b32 m0, 4
                    v_mov_b32 v4, 0
                    v_mov_b32 v5, 1
                    ds_add_rtn_u32 v6, v4, v5 gds
                    s_waitcnt 0
                    v_lshrrev_b32 v6, 6, v6
                    v_cvt_f32_u32 v20, v6)",
        .job = {{"instances", 2}}}
      .expect([](u32, u32) { return Pixel{1, 0, 0, 0}; });
}

}  // namespace
}  // namespace relane::test
