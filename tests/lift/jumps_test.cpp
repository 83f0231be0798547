#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "harness/assemble.hpp"
#include "harness/case_run.hpp"
#include "harness/device.hpp"
#include "runner/kernel_launch.hpp"
#include "runner/run.hpp"
#include "support/bytes.hpp"

namespace relane::lift {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

container::StoredShader compiled_kernel(std::string_view flags, std::string_view name) {
  const auto source = runner::read_file(test::tests_folder() / "lift/kernels/function_pointers.c");
  const auto command = fmt::format(
      "clang-19 -x c -target amdgcn-amd-amdhsa -nogpulib -fvisibility=hidden {} $IN -o $OUT",
      flags);
  const auto file = test::run_tool(command, as_text(source)).value();
  return container::select_shader(container::load(file).value(), name).value();
}

std::vector<u32> results_of(container::StoredShader program, u32 which) {
  // lavapipe is slow to build a shader that indexes the default stack.
  program.scratch_bytes = std::min(program.scratch_bytes, 512U);
  const runner::KernelArgument out{
      .kind = runner::KernelArgument::Kind::Buffer, .bytes = runner::ByteVector(12), .save = "out"};
  runner::Job job =
      runner::make_job(
          {.program = std::move(program),
           .global_size = {3, 1, 1},
           .arguments = {out, runner::parse_kernel_argument(fmt::format("u32:{}", which))}})
          .value();
  const auto ran = runner::run_on_vulkan(test::device(), job, {.addressing = Addressing::Direct});
  EXPECT_TRUE(ran) << describe(ran.error());
  const auto words = load_le<std::array<u32, 3>>(job.read(job.saves[0].address, 12), 0);
  return {words.begin(), words.end()};
}

std::string lifted_text(const Shader& shader) {
  std::string lifted;
  const auto keep = [&](std::string_view pass, std::string_view text) {
    if (pass == "lift") lifted = text;
  };
  const auto analysis = analyse(shader, {.ir_listener = keep});
  return analysis ? lifted : describe(analysis.error());
}

TEST(Jumps, FollowWhatLlvmMakesOfFunctionPointers) {
  for (const char* flags : {"-mcpu=gfx700 -O2", "-mcpu=gfx1030 -O2"}) {
    for (const char* name :
         {"tail_call", "argument", "scalar_table", "virtual_call", "deep_calls"}) {
      SCOPED_TRACE(fmt::format("{} {}", name, flags));
      EXPECT_THAT(results_of(compiled_kernel(flags, name), 1), ElementsAre(2, 4, 6));
      EXPECT_THAT(results_of(compiled_kernel(flags, name), 0), ElementsAre(8, 9, 10));
    }
  }
}

TEST(Jumps, FollowUnoptimisedCode) {
  for (const char* name : {"tail_call", "deep_calls"}) {
    SCOPED_TRACE(name);
    EXPECT_THAT(results_of(compiled_kernel("-mcpu=gfx1030 -O0", name), 1), ElementsAre(2, 4, 6));
  }
}

TEST(Jumps, CostNothingWhereTheyAreProved) {
  const container::StoredShader program = compiled_kernel("-mcpu=gfx1030 -O2", "plain_calls");
  EXPECT_THAT(lifted_text(program.shader()),
              testing::AllOf(HasSubstr("Store"), Not(HasSubstr("Fault"))));
  EXPECT_EQ(analyse(program.shader())->lowering(), Lowering::PerLane);
}

TEST(Jumps, RefuseWhatHasNoCandidate) {
  const auto refusal = [](std::string_view text) {
    return lifted_text({.arch = Arch::Gfx1030, .code = test::assemble(text, Arch::Gfx1030)});
  };
  EXPECT_THAT(refusal("s_load_dwordx2 s[0:1], s[0:1], 0\n s_swappc_b64 s[2:3], s[0:1]\n s_endpgm"),
              HasSubstr("the target is not"));
  EXPECT_THAT(refusal("s_call_b64 s[20:21], f\n s_endpgm\n f: s_setpc_b64 s[0:1]"),
              HasSubstr("the target is not"));
  EXPECT_THAT(refusal("f: s_call_b64 s[20:21], f\n s_endpgm"), HasSubstr("recurse"));
}

}  // namespace
}  // namespace relane::lift
