// A device's picture is stood in for by the interpreter's, with one channel changed.

#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"
#include "harness/device.hpp"
#include "runner/legal_differences.hpp"

namespace relane::test {
namespace {

using runner::LegalCause;

constexpr const char* kFlatAndInterpolated = R"(
    v_mov_b32 v20, 0.5
    v_interp_p1_f32 v21, v0, attr0.x
    v_interp_p2_f32 v21, v1, attr0.x
    v_sin_f32 v22, 0x3dcccccd
    v_mov_b32 v23, 1.0
)";

/// Adds `step` to a dword of the first pixel. Gives the cause, or none for a fault.
std::optional<LegalCause> cause_of_step(const char* format, u32 dword, u32 step) {
  const nlohmann::json target = {{"address", target_address(0)}, {"format", format}};
  const runner::Job job =
      Scene{.pixel = kFlatAndInterpolated, .job = {{"targets", {target}}}}.make_job().value();
  runner::Job reference = job;
  EXPECT_TRUE(runner::run_on_interpreter(reference));
  runner::Job spoilt = reference;
  const u64 address = target_address(0) + u64{dword} * 4;
  const u32 word = load_le<u32>(spoilt.memory.from(address), 0) + step;
  spoilt.memory.store(address, std::as_bytes(std::span(&word, 1)));

  const runner::Judgement judgement = runner::judge_differences(device(), {job, spoilt, reference});
  EXPECT_EQ(judgement.unexplained.count + judgement.legal.size(), 1);
  if (!judgement.legal.empty()) return judgement.legal.begin()->first;
  EXPECT_EQ(judgement.unexplained.first_address, address);
  return std::nullopt;
}

TEST(LegalPixels, AConstantChannelGetsOneStepOfANarrowFormat) {
  EXPECT_EQ(cause_of_step("8_8_8_8_unorm", 0, 1), LegalCause::Rounding);
  EXPECT_EQ(cause_of_step("8_8_8_8_unorm", 0, 2), std::nullopt);
  EXPECT_EQ(cause_of_step("32_32_32_32_float", 0, 1), std::nullopt);
}

TEST(LegalPixels, AnInterpolatedChannelGetsTwoStepsOfEightBits) {
  EXPECT_EQ(cause_of_step("8_8_8_8_unorm", 0, 2 << 8), LegalCause::Rounding);
  EXPECT_EQ(cause_of_step("8_8_8_8_unorm", 0, 3 << 8), std::nullopt);
  EXPECT_EQ(cause_of_step("32_32_32_32_float", 1, 100), LegalCause::Rounding);
}

TEST(LegalPixels, AFunctionsChannelGetsAsMuchAsItMoves) {
  // The sine is 0.59, so its bound of 2^-11 is 2^13 floats.
  EXPECT_EQ(cause_of_step("32_32_32_32_float", 2, 8000), LegalCause::Transcendental);
  EXPECT_EQ(cause_of_step("32_32_32_32_float", 2, 8400), std::nullopt);
}

}  // namespace
}  // namespace relane::test
