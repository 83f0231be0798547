// Every *.s file under this folder is a test, named for its folder and itself.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "harness/assemble.hpp"
#include "harness/case_run.hpp"
#include "harness/device.hpp"
#include "runner/files.hpp"
#include "support/bytes.hpp"

namespace relane::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> case_files() {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(tests_folder() / "cases")) {
    if (entry.path().extension() == ".s") files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

class CaseFile : public testing::TestWithParam<fs::path> {};

TEST_P(CaseFile, Holds) {
  const auto checked = check_case(std::string(as_text(runner::read_file(GetParam()))));
  EXPECT_TRUE(checked || is_excused(checked)) << describe(checked.error());
}

INSTANTIATE_TEST_SUITE_P(Cases, CaseFile, testing::ValuesIn(case_files()), [](const auto& file) {
  return file.param.parent_path().filename().string() + "_" + file.param.stem().string();
});

TEST(CaseHarness, RefusesACaseThatWouldCheckLessThanItSays) {
  for (const std::string rest : {"v_mov_b32 v4, 1", ";; observe v0\nv_nop ;; expect v0 = 1",
                                 ";; expect data = 1\n;; expect data = 0",
                                 ";; groups 0\n;; expect v0 = 1", ";; expcet v0 = 1"}) {
    EXPECT_FALSE(parse_case(";; targets gfx700\n" + rest)) << rest;
  }
  EXPECT_TRUE(parse_case(";; targets gfx700\n;; expect data = 0"));
}

TEST(CaseHarness, NamesTheThreadThatMissesItsExpectation) {
  const auto checked = check_case(";; targets gfx700\n;; expect v0 = min(lane, 2 + 3 * 4)");
  ASSERT_FALSE(checked);
  EXPECT_EQ(checked.error().message,
            "gfx700/64: v0[15] is 0xf on the interpreter; the case expects 0xe");
}

}  // namespace
}  // namespace relane::test
