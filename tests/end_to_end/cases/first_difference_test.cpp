// Faults are planted by giving Vulkan slightly different code from the interpreter's.

#include "runner/first_difference.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <memory>

#include "harness/assemble.hpp"
#include "harness/device.hpp"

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

TEST(FirstDifference, FallsBackOnTheStore) {
  EXPECT_THAT(
      trace_fault("v_mov_b32 v1, 1\n s_nop {}", "0", "1"),
      AllOf(HasSubstr("no result in a register differs; wave 0"), HasSubstr("buffer_store_dword")));
}

}  // namespace
}  // namespace relane::test
