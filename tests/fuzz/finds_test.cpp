// Replays the inputs that once went wrong, from finds/TARGET.

#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <vector>

#include "fuzz/compile_input.hpp"
#include "fuzz/meter.hpp"
#include "fuzz/targets.hpp"
#include "harness/assemble.hpp"
#include "runner/files.hpp"

namespace relane::fuzz {
namespace {

TEST(FuzzFinds, NoneReturns) {
  u32 count = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(RELANE_TESTS_DIR "/fuzz/finds")) {
    if (!entry.is_regular_file()) continue;
    const Target* target = find_target(entry.path().parent_path().filename().string());
    ASSERT_NE(target, nullptr) << entry.path();
    EXPECT_EQ(target->run(runner::read_file(entry.path())).fault, "") << entry.path();
    ++count;
  }
  EXPECT_GT(count, 0U);
}

TEST(FuzzTargets, RefuseAnEmptyInput) {
  for (const Target& target : all_targets()) {
    const Outcome outcome = target.run({});
    EXPECT_FALSE(outcome.accepted) << target.name;
    EXPECT_EQ(outcome.fault, "") << target.name;
  }
}

TEST(FuzzTargets, MostLargeProgramsCompile) {
  constexpr u32 kPrograms = 12;
  std::mt19937 random(1);
  u32 accepted = 0;
  for (u32 i = 0; i < kPrograms; ++i) {
    std::vector<std::byte> input(48);
    for (std::byte& byte : input) byte = static_cast<std::byte>(random());
    const Outcome outcome = fuzz_program(input);
    EXPECT_EQ(outcome.fault, "") << i;
    accepted += outcome.accepted ? 1 : 0;
  }
  EXPECT_GT(accepted, kPrograms / 2);
}

TEST(FuzzTargets, ACaptureLoadsAsTheSameDraw) {
  const auto code = test::assemble(R"(
      s_load_dwordx4 s[8:11], s[0:1], 0
      buffer_store_dword v0, v0, s[8:11], 0 offen
      s_endpgm)",
                                   Arch::Gfx700);
  const Shader shader{.code = code, .user_sgpr_count = 8, .workgroup_size = {64, 1, 1}};
  for (u32 variety = 1; variety < 8; ++variety) {
    const Outcome outcome = fuzz_capture(write_compile_input(shader, variety));
    EXPECT_EQ(outcome.fault, "") << variety;
    EXPECT_TRUE(outcome.accepted) << variety;
  }
}

TEST(FuzzMeter, AllowsAFixedCostAndSoMuchForEachByte) {
  const Meter meter;
  Meter::loads += 1000;
  Meter::allocate(500);
  Meter::allocate(-500);
  EXPECT_EQ(meter.excess({100, 100}, {90, 40}, 10), "");
  EXPECT_EQ(meter.excess({100, 100}, {89, 40}, 10), "1000 loads for 10 bytes");
  EXPECT_EQ(meter.excess({100, 100}, {90, 39}, 10), "500 bytes of heap for 10 bytes");
}

}  // namespace
}  // namespace relane::fuzz
