// One draw with every interpolation and export opcode of the table.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "end_to_end/graphics/scene.hpp"
#include "harness/sweeps.hpp"
#include "runner/coverage.hpp"

namespace relane::test {
namespace {

TEST(StageOpcodes, AreAllExecuted) {
  const Scene scene{
      .arch = Arch::Gfx1030,
      .vertex = big_triangle() + corner_parameter() +
                "v_cvt_pkrtz_f16_f32 v10, v10, v11\nexp param1 v10, off, off, off\ns_endpgm",
      .pixel = R"(v_interp_p1_f32 v20, v0, attr0.y
                  v_interp_p2_f32 v20, v1, attr0.y
                  v_interp_mov_f32 v21, p0, attr0.w
                  v_interp_p1ll_f16 v2, v0, attr1.x high
                  v_interp_p2_f16 v3, v1, attr1.x, v2 high
                  v_cvt_f32_f16 v22, v3
                  v_mov_b32 v4, 0x3400
                  v_interp_p1lv_f16 v23, v0, attr1.x, v4)",
      .job = {{"registers", {{"SPI_PS_INPUT_CNTL_0", 0}, {"SPI_PS_INPUT_CNTL_1", 0x3080001}}}}};
  scene.expect_with_any_weights([](u32 x, u32 y) {
    const auto [i, j] = perspective_weights(x + 0.5, y + 0.5);
    return Pixel{j, 1, j, i + 0.25};
  });
  for (u32 i = 0; i < isa::kOpcodeCount; ++i) {
    const auto opcode = static_cast<isa::Opcode>(i);
    if (sweep_of(opcode) != Sweep::Stages) continue;
    EXPECT_THAT(scene.vertex + scene.pixel,
                testing::HasSubstr(std::string(isa::mnemonic(opcode)) + " "));
  }
}

TEST(StageOpcodes, AreAllListedAsTranslated) {
  for (const auto& [opcode, refusal] : runner::survey_opcodes(Arch::Gfx1030)) {
    if (sweep_of(opcode) != Sweep::Stages) continue;
    EXPECT_FALSE(refusal) << isa::mnemonic(opcode) << ": " << refusal.value_or("");
  }
}

}  // namespace
}  // namespace relane::test
