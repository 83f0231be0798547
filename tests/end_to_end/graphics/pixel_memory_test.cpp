#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"

namespace relane::test {
namespace {

TEST(PixelMemory, LdsIsWhatTheRegistersAllocate) {
  Scene spill{.pixel = R"(s_mov_b32 m0, -1
                          v_mbcnt_lo_u32_b32 v4, -1, 0
                          v_mbcnt_hi_u32_b32 v4, -1, v4
                          v_lshlrev_b32 v4, 2, v4
                          ds_write_b32 v4, v2
                          ds_read_b32 v20, v4
                          s_waitcnt 0)",
              .job = {{"registers", {{"SPI_PS_INPUT_ENA", 0x102}}}}};
  spill.expect_refused("LDS");
  spill.job["registers"]["SPI_SHADER_PGM_RSRC2_PS"] = 0x100;
  spill.expect_interpreted_only([](u32 x, u32) { return Pixel{x + 0.5, 0, 0, 0}; }, "LDS");
}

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
