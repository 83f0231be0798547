// An opcode that is translated must be executed: by its family's sweep, or else by a case file.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>
#include <string_view>

#include "harness/assemble.hpp"
#include "harness/case_run.hpp"
#include "harness/sweeps.hpp"
#include "interp/dispatch.hpp"
#include "runner/coverage.hpp"
#include "runner/files.hpp"
#include "support/bytes.hpp"

namespace relane::test {
namespace {

Result<void> add_executed_opcodes(const Case& test, isa::Dialect target,
                                  std::set<isa::Opcode>& executed) {
  auto run = CaseRun::assemble(test, target);
  if (auto interpreted = run.and_then(&CaseRun::interpret); !interpreted) return interpreted;
  runner::Job job = run->job();
  const runner::GuestShader& shader = job.shaders[0];
  const auto note = [&](const interp::Wave&, const isa::Instruction& instruction, u32) {
    executed.insert(instruction.opcode);
  };
  return interp::run_dispatch(shader.shader(),
                              {.user_data = shader.user_data,
                               .code_address = shader.code_address,
                               .groups = job.groups,
                               .observer = note},
                              job.memory);
}

TEST(CaseFiles, ExecuteEveryTranslatedOpcodeThatNoSweepDoes) {
  std::set<isa::Opcode> executed;
  std::set<std::string, std::less<>> faulted;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(tests_folder() / "cases")) {
    const std::filesystem::path& file = entry.path();
    if (file.extension() != ".s") continue;
    const auto test = parse_case(std::string(as_text(runner::read_file(file))));
    ASSERT_TRUE(test) << file;
    for (const isa::Dialect target : test->targets) {
      const auto ran = add_executed_opcodes(*test, target, executed);
      if (ran) continue;
      EXPECT_NE(test->refusal, "") << file;
      faulted.insert(ran.error().instruction.substr(0, ran.error().instruction.find(' ')));
    }
  }
  std::set<std::string_view> missing;
  for (const Arch arch : {Arch::Ps4Pro, Arch::Gfx1013, Arch::Gfx1030}) {
    for (const auto& [opcode, refusal] : runner::survey_opcodes(arch)) {
      if (!refusal && sweep_of(opcode) == Sweep::None && !executed.contains(opcode) &&
          !faulted.contains(isa::mnemonic(opcode))) {
        missing.insert(isa::mnemonic(opcode));
      }
    }
  }
  EXPECT_THAT(missing, testing::IsEmpty());
}

}  // namespace
}  // namespace relane::test
