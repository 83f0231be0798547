#include "resources/buffers/memory_run.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "harness/assemble.hpp"
#include "harness/device.hpp"

namespace relane::test {
namespace {

std::vector<u32> dwords_of(const runner::Job& job, std::size_t count) {
  std::vector<u32> dwords(count);
  job.memory.load(MemoryRun::kAddress, std::as_writable_bytes(std::span(dwords)));
  return dwords;
}

}  // namespace

runner::Job MemoryRun::job() const {
  const auto bytes = std::as_bytes(std::span(memory));
  runner::Job job;
  job.groups[0] = groups;
  job.map(kAddress, {bytes.begin(), bytes.end()});
  job.add_shader({.program = {.arch = target.arch,
                              .wave_size = target.wave_size,
                              .code = std::make_shared<const std::vector<std::byte>>(
                                  assemble(code + "\ns_endpgm\n", target.arch, target.wave_size)),
                              .user_sgpr_count = 4,
                              .workgroup_size = {threads, 1, 1},
                              .lds_bytes = lds_bytes,
                              .scratch_bytes = scratch_bytes},
                  .user_data = {low_half(kAddress), high_half(kAddress),
                                static_cast<u32>(bytes.size()), raw_format()}});
  return job;
}

std::vector<u32> MemoryRun::run(const std::vector<runner::CompileOptions>& hosts) const {
  const runner::Job start = job();
  runner::Job reference = start;
  const auto interpreted = runner::run_on_interpreter(reference);
  EXPECT_TRUE(interpreted) << describe(interpreted.error());
  std::vector<u32> expected = dwords_of(reference, memory.size());
  for (std::size_t i = 0; i < hosts.size(); ++i) {
    runner::Job compiled = start;
    const auto report = runner::run_on_vulkan(device(), compiled, {.compile = hosts[i]});
    if (is_excused(report)) continue;
    EXPECT_TRUE(report) << "host " << i << ": " << describe(report.error());
    if (!report) continue;
    expect_same_dwords(dwords_of(compiled, memory.size()), expected,
                       fmt::format("host {}, against the interpreter", i));
  }
  return expected;
}

runner::CompileOptions bare_host() {
  return {.without = {Feature::Storage8, Feature::Storage16, Feature::RobustBuffers},
          .spill_scratch = true};
}

std::vector<u32> scrambled_dwords(std::size_t count) {
  std::mt19937 random;
  std::vector<u32> dwords(count);
  for (u32& dword : dwords) dword = static_cast<u32>(random());
  return dwords;
}

void expect_same_dwords(const std::vector<u32>& actual, const std::vector<u32>& expected,
                        std::string_view what) {
  u32 reports_left = 8;
  for (std::size_t i = 0; i < expected.size() && reports_left > 0; ++i) {
    if (actual[i] == expected[i]) continue;
    ADD_FAILURE() << fmt::format("{}: at byte {:#x}, {:#x} is not {:#x}", what, 4 * i, actual[i],
                                 expected[i]);
    --reports_left;
  }
}

}  // namespace relane::test
