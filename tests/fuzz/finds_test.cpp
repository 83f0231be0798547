// Replays the inputs that once went wrong, from finds/TARGET.

#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/targets.hpp"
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

}  // namespace
}  // namespace relane::fuzz
