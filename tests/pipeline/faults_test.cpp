// What a shader records when it runs.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

constexpr u32 kMapped = 0x10000;

runner::Job job_of(std::string_view text, std::vector<u32> user_data) {
  runner::Job job;
  job.map(kMapped, std::vector<std::byte>(4));
  job.add_shader({.program = {.code = std::make_shared<const std::vector<std::byte>>(
                                  assemble(text, Arch::Gfx700)),
                              .user_sgpr_count = 3,
                              .workgroup_size = {3, 1, 1}},
                  .user_data = std::move(user_data)});
  return job;
}

TEST(Faults, EachUnmappedPageIsRecordedWithItsInstruction) {
  runner::Job job = job_of(R"(
    v_lshlrev_b32 v2, 16, v0
    v_add_i32 v2, vcc, s0, v2
    v_mov_b32 v3, s1
    flat_store_dword v[2:3], v0
    s_endpgm)",
                           {kMapped, 0, 0});
  const auto report = runner::run_on_vulkan(device(), job);
  ASSERT_TRUE(report) << describe(report.error());
  EXPECT_THAT(report->notes,
              testing::UnorderedElementsAre(Fault{FaultKind::UnmappedPage, 12, 0x20000},
                                            Fault{FaultKind::UnmappedPage, 12, 0x30000}));
}

TEST(Faults, ALoopMakesAllItsTripsOrTheRunFails) {
  for (const auto& [trips, earlier_loops] :
       {std::pair{60'000U, 0}, {100'000U, 0}, {60'000U, 6}, {100'000U, 6}}) {
    runner::Job job = job_of(fmt::format(R"(
      v_mov_b32 v1, 1
    .rept {}
      s_and_b32 s3, s0, 0xff
    1:
      v_mul_lo_u32 v1, v1, 5
      s_sub_u32 s3, s3, 1
      s_cbranch_scc0 1b
    .endr
    again:
      v_mul_lo_u32 v1, v1, 3
      s_sub_u32 s2, s2, 1
      s_cbranch_scc0 again
      v_mov_b32 v2, s0
      v_mov_b32 v3, s1
      flat_store_dword v[2:3], v1
      s_endpgm)",
                                         earlier_loops),
                             {kMapped, 0, trips - 1});
    runner::Job reference = job;
    ASSERT_TRUE(runner::run_on_interpreter(reference));
    const auto report = runner::run_on_vulkan(device(), job);
    if (trips > 65'535 && !device().host().features.has(Feature::UnboundedLoops) && !report) {
      EXPECT_THAT(describe(report.error()), testing::HasSubstr("cut a loop short"));
      continue;
    }
    ASSERT_TRUE(report) << describe(report.error());
    EXPECT_TRUE(std::ranges::equal(job.read(kMapped, 4), reference.read(kMapped, 4)));
  }
}

}  // namespace
}  // namespace relane::test
