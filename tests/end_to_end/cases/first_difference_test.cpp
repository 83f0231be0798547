// Faults are planted by giving Vulkan slightly different code from the interpreter's.

#include "runner/first_difference.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <memory>

#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "runner/legal_differences.hpp"

namespace relane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr u32 kTracedOutput = 0x1000;

/// Two workgroups of two waves run `text`, and each thread stores v1.
runner::Job traced_job(const std::string& text) {
  const auto code = assemble(text + R"(
    v_lshl_add_u32 v2, s4, 6, v0
    v_lshlrev_b32 v2, 2, v2
    buffer_store_dword v1, v2, s[0:3], 0 offen
    s_endpgm)",
                             Arch::Gfx1030, 32);
  runner::Job job{.groups = {2, 1, 1}};
  job.map(kTracedOutput, std::vector<std::byte>(512));
  job.add_shader({.program = {.arch = Arch::Gfx1030,
                              .wave_size = 32,
                              .code = std::make_shared<const std::vector<std::byte>>(code),
                              .user_sgpr_count = 4},
                  .user_data = {kTracedOutput, 0, 512, 0x3101'6fac}});
  return job;
}

/// `text` has one blank, filled with `right` for the interpreter and `wrong` for Vulkan.
std::string trace_fault(std::string_view text, std::string_view right, std::string_view wrong) {
  const auto found = runner::find_first_difference(
      device(), traced_job(fmt::format(fmt::runtime(text), wrong)),
      traced_job(fmt::format(fmt::runtime(text), right)), {}, kTracedOutput + 4);
  return found ? *found : describe(found.error());
}

TEST(FirstDifference, IsFoundInOneLaneOfALaterTripOfADivergentLoop) {
  constexpr std::string_view kLoop = R"(
      v_lshl_add_u32 v1, s4, 6, v0
      v_and_b32 v3, 3, v0
    again:
      v_add_nc_u32 v1, 1, v1
      v_min_u32 v4, {}, v1
      v_sub_co_u32 v3, vcc_lo, v3, 1
      s_andn2_b32 exec_lo, exec_lo, vcc_lo
      s_cbranch_execnz again
      s_mov_b32 exec_lo, -1)";
  EXPECT_THAT(trace_fault(kLoop, "200", "129"),
              AllOf(HasSubstr("lane 31 of wave 1 of workgroup 1,0,0 has 0x82"),
                    HasSubstr("0x81 on Vulkan"), HasSubstr("v_min_u32")));
}

TEST(FirstDifference, NamesAScalarInstruction) {
  EXPECT_THAT(trace_fault("s_mul_i32 s8, s4, {}\n v_mov_b32 v1, s8", "3", "5"),
              AllOf(HasSubstr("lane 0 of wave 0 of workgroup 1,0,0"), HasSubstr("s_mul_i32")));
}

TEST(FirstDifference, NamesTheLaneOfAMask) {
  EXPECT_THAT(
      trace_fault("v_cmp_{}_u32 vcc_lo, 39, v0\n v_cndmask_b32 v1, 0, v0, vcc_lo", "lt", "le"),
      AllOf(HasSubstr("lane 7 of wave 1 of workgroup 0,0,0"), HasSubstr("v_cmp_lt_u32")));
}

TEST(FirstDifference, NoticesALaneThatIsOff) {
  EXPECT_THAT(
      trace_fault("v_cmpx_{}_u32 5, v0\n v_mov_b32 v1, 1", "le", "lt"),
      AllOf(HasSubstr("lane 5 of wave 0 of workgroup 0,0,0 is on only"), HasSubstr("v_mov_b32")));
}

TEST(FirstDifference, LooksPastALegalOne) {
  EXPECT_THAT(trace_fault("v_cvt_f32_u32 v1, v0\n v_mul_f32 v1, 0x3c23d70a, v1\n v_sin_f32 v1, v1\n"
                          "v_cmp_eq_u32 vcc_lo, 63, v0\n v_cndmask_b32 v1, v1, {}, vcc_lo",
                          "1", "2"),
              HasSubstr("v_cndmask_b32"));
}

TEST(FirstDifference, FallsBackOnTheStore) {
  EXPECT_THAT(
      trace_fault("v_mov_b32 v1, 1\n s_nop {}", "0", "1"),
      AllOf(HasSubstr("no result in a register differs; wave 0"), HasSubstr("buffer_store_dword")));
}

/// Each thread has a float from 0 to 1 in v1. `spoil` changes thread 1's result on the device.
runner::Judgement judge(const std::string& text, const std::function<u32(u32)>& spoil = {},
                        FloatPolicy policy = FloatPolicy::Default) {
  const runner::Job job =
      traced_job("v_cvt_f32_u32 v1, v0\n v_mul_f32 v1, 0x3c23d70a, v1\n" + text);
  runner::Job reference = job;
  EXPECT_TRUE(runner::run_on_interpreter(reference));
  runner::Job result = spoil ? reference : job;
  if (spoil) {
    const u32 spoilt = spoil(load_le<u32>(result.memory.from(kTracedOutput), 4));
    result.memory.store(kTracedOutput + 4, std::as_bytes(std::span(&spoilt, 1)));
  } else {
    EXPECT_TRUE(runner::run_on_vulkan(device(), result, {.compile = {.float_policy = policy}}));
  }
  return runner::judge_differences(device(), {job, result, reference, {.float_policy = policy}});
}

/// The cause, or none for a fault.
std::optional<runner::LegalCause> cause_of(const std::string& text,
                                           const std::function<u32(u32)>& spoil) {
  const runner::Judgement judgement = judge(text, spoil, FloatPolicy::Strict);
  EXPECT_EQ(judgement.unexplained.count + judgement.legal.size(), 1);
  if (judgement.legal.empty()) return std::nullopt;
  return judgement.legal.begin()->first;
}

auto plus(u32 step) {
  return [step](u32 bits) { return bits + step; };
}

TEST(LegalDifference, FollowsTheDeviceThroughAHash) {
  const runner::Judgement judgement = judge(R"(
      v_sin_f32 v1, v1
      v_mul_f32 v1, 0x472aee8c, v1
      v_fract_f32 v1, v1
      v_exp_f32 v1, v1
      v_log_f32 v3, v1
      v_mul_lo_u32 v1, v1, v3)");
  EXPECT_EQ(judgement.unexplained.count, 0);
  EXPECT_THAT(judgement.legal,
              testing::ElementsAre(testing::Key(runner::LegalCause::Transcendental)));
}

TEST(LegalDifference, AFunctionIsExcusedUpToItsBound) {
  for (const char* text : {"v_sqrt_f32 v1, v1", "v_rcp_f32 v1, v1", "v_sin_f32 v1, v1"}) {
    for (const u32 ulps : {2U, -2U})
      EXPECT_EQ(cause_of(text, plus(ulps)), runner::LegalCause::Transcendental);
    for (const u32 ulps : {3U, -3U}) EXPECT_EQ(cause_of(text, plus(ulps)), std::nullopt) << text;
  }
}

TEST(LegalDifference, ExactArithmeticHasNoExcuse) {
  EXPECT_EQ(cause_of("v_sin_f32 v3, v1\n v_add_f32 v1, 1.0, v1", plus(1)), std::nullopt);
  // It moves, but only between two values.
  const std::string step =
      "v_sqrt_f32 v1, 4.0\n v_cmp_lt_f32 vcc_lo, 2.0, v1\n v_cndmask_b32 v1, 0, 8, vcc_lo";
  EXPECT_EQ(cause_of(step, plus(8)), runner::LegalCause::Transcendental);
  EXPECT_EQ(cause_of(step, plus(4)), std::nullopt);
}

TEST(LegalDifference, OnlyAComputedNanMayHaveAnotherPayload) {
  const std::string computed = "v_mov_b32 v1, 0x7f800000\n v_sub_f32 v1, v1, v1";
  const auto becomes = [](u32 bits) { return [bits](u32) { return bits; }; };
  EXPECT_EQ(cause_of(computed, becomes(0x7fc0'1234)), runner::LegalCause::NanPayload);
  EXPECT_EQ(cause_of(computed, becomes(0x7f80'0000)), std::nullopt);
  EXPECT_EQ(cause_of(computed + "\n v_mov_b32 v1, 0x7fc00000", plus(1)), std::nullopt);
  EXPECT_EQ(cause_of(computed + "\n v_and_b32 v1, 0x7fffffff, v1", becomes(0xffc0'0001)),
            std::nullopt);
  const std::string halves = computed + "\n v_cvt_pkrtz_f16_f32 v1, v1, 1.0";
  EXPECT_EQ(cause_of(halves, becomes(0x3c00'7e12)), runner::LegalCause::NanPayload);
  EXPECT_EQ(cause_of(halves, becomes(0x3c01'7e12)), std::nullopt);
}

}  // namespace
}  // namespace relane::test
