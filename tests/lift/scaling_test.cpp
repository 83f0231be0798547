// Work is counted by the compile's own budget, so nothing here depends on time.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "harness/assemble.hpp"
#include "harness/case_run.hpp"
#include "relane/relane.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

/// `count` copies of `pattern`, in which {0} is the copy's number and {1} is 16 more.
std::string copies(u32 count, std::string_view pattern) {
  std::string text;
  for (u32 i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 16) + "\n";
  return text;
}

const std::string kStep = "v_mad_u32_u24 v4, v4, 3, v0\n";
const std::string kCall = R"(s_getpc_b64 s[16:17]
  1: s_add_u32 s16, s16, callee - 1b
  s_addc_u32 s17, s17, 0
  s_swappc_b64 s[30:31], s[16:17]
)";
const std::string kCallee = "s_branch past\n callee: " + kStep + "s_setpc_b64 s[30:31]\n past:\n";

std::string switch_of(u32 cases, u32 number = 0) {
  const std::string head = R"(s_mul_i32 s14, s8, 1361
    s_min_u32 s14, s14, {0}
    s_lshl_b32 s14, s14, 2
    s_getpc_b64 s[12:13]
    2: s_add_u32 s16, s12, 3f - 2b
    s_addc_u32 s17, s13, 0
    s_load_dword s14, s[16:17], s14
    s_waitcnt lgkmcnt(0)
    s_add_u32 s12, s12, s14
    s_addc_u32 s13, s13, 0
    s_setpc_b64 s[12:13]
  )";
  const std::string label = fmt::format("c{}_{{0}}", number);
  return fmt::format(fmt::runtime(head), cases - 1) +
         copies(cases, label + ": v_mad_u32_u24 v4, v4, 3, {0}\n s_branch 4f") + "3:\n" +
         copies(cases, ".long " + label + " - 2b") + "4:\n";
}

std::string switches(u32 count) {
  std::string text;
  for (u32 i = 0; i < count; ++i) text += switch_of(4, i);
  return text;
}

std::string checked_calls(u32 count) {
  return copies(count, kCall + "s_cmp_eq_u32 s8, {0}\n s_cbranch_scc1 end") + "end:\n" + kCallee;
}

std::string crossing_branches(u32 count) {
  return copies(count, "s_cmp_eq_u32 s8, {0}\n s_cbranch_scc1 t{0}") +
         copies(count, "t{0}: " + kStep);
}

std::string sliding_branches(u32 count) {
  std::string text = copies(count, "t{0}: s_cmp_eq_u32 s8, {0}\n s_cbranch_scc1 t{1}\n" + kStep);
  for (u32 i = 0; i < 16; ++i) text += fmt::format("t{}:\n", count + i);
  return text;
}

std::string divergent_exits(u32 count) {
  return copies(count, "v_cmpx_ne_u32 {0}, v4\n s_cbranch_execz end\n" + kStep) + "end:\n";
}

std::string loops_with_two_entries(u32 count) {
  return copies(count,
                "s_cmp_eq_u32 s8, {0}\n s_cbranch_scc1 b{0}\n top{0}: " + kStep +
                    "b{0}: s_add_u32 s12, s12, 1\n s_bitcmp1_b32 s12, 0\n s_cbranch_scc1 top{0}");
}

std::string nested_loops(u32 count) {
  std::string text = copies(count, "l{0}: " + kStep);
  for (u32 i = count; i-- > 0;)
    text += fmt::format("v_cmp_eq_u32 vcc_lo, {0}, v4\n s_cbranch_vccnz l{0}\n", i);
  return text;
}

std::vector<std::byte> kernel_of(const std::string& body) {
  return test::assemble(body + "buffer_store_dword v4, v0, s[0:3], 0 idxen\n s_endpgm\n",
                        Arch::Gfx1030, 32);
}

Result<Module> compile_within(const WorkBudget& budget, std::span<const std::byte> code) {
  return budget.run([&] {
    return analyse({.arch = Arch::Gfx1030, .wave_size = 32, .code = code})
        .and_then([](const Analysis& analysis) { return emit(analysis, analysis.default_key()); });
  });
}

i64 work_for(const std::string& body) {
  const std::vector<std::byte> code = kernel_of(body);
  const WorkBudget budget;
  const auto module = compile_within(budget, code);
  EXPECT_TRUE(module) << describe(module.error());
  return budget.spent();
}

TEST(Scaling, WorkForEachInstructionAtMostDoubles) {
  const std::pair<const char*, std::string (*)(u32)> shapes[] = {
      {"one table", [](u32 cases) { return switch_of(cases); }},
      {"switches", switches},
      {"checked calls", checked_calls},
      {"crossing branches", crossing_branches},
      {"sliding branches", sliding_branches},
      {"divergent exits", divergent_exits},
      {"loops with two entries", loops_with_two_entries},
      {"nested loops", nested_loops}};
  for (const auto& [name, shape] : shapes) {
    EXPECT_LE(work_for(shape(4096)), 2 * 10 * work_for(shape(410))) << name;
  }
}

TEST(Scaling, ManyJumpsGiveTheInterpretersResults) {
  for (const std::string& body : {switch_of(100), switches(41), checked_calls(100)}) {
    const auto checked =
        test::check_case(";; targets gfx1030/32\n;; groups 3\n;; observe v4\n" + body);
    EXPECT_TRUE(checked) << describe(checked.error());
  }
}

TEST(Scaling, ACallTreeIsRefusedAsSoonAsItPassesTheLimit) {
  std::string text = "s_call_b64 s[20:21], f0\n s_endpgm\n";
  for (u32 i = 0; i < 30; ++i) {
    text += fmt::format(
        "f{}: {}s_setpc_b64 s[{}:{}]\n", i,
        copies(2, fmt::format("s_call_b64 s[{}:{}], f{}", 22 + 2 * i, 23 + 2 * i, i + 1)),
        20 + 2 * i, 21 + 2 * i);
  }
  const auto code = kernel_of(text + "f30:\n" + copies(200, "s_nop 0") + "s_setpc_b64 s[80:81]\n");
  const WorkBudget budget(kMaxWork / 16);
  EXPECT_THAT(compile_within(budget, code).error().message,
              testing::HasSubstr("262144 instructions"));
}

TEST(Scaling, AnyStageOfACompileStopsCleanlyWhenTheBudgetRunsOut) {
  const std::string body = switches(3) + divergent_exits(40) + loops_with_two_entries(3);
  const i64 needed = work_for(body);
  const std::vector<std::byte> code = kernel_of(body);
  for (i64 steps = 0; steps < needed; steps += needed / 100) {
    const auto module = compile_within(WorkBudget(steps), code);
    ASSERT_FALSE(module);
    EXPECT_EQ(module.error().kind, ErrorKind::LimitExceeded);
  }
  EXPECT_TRUE(compile_within(WorkBudget(needed), code));
}

TEST(Scaling, ADescriptorIsTracedThroughFlattenedBlocks) {
  const auto exits = [](u32 count) {
    return copies(count, "v_cmp_eq_u32 vcc_lo, {0}, v0\n s_cbranch_vccnz end");
  };
  EXPECT_GT(work_for(exits(100) + "s_load_dwordx8 s[20:27], s[4:5], 0\n" + exits(2) +
                     "image_store v0, v0, s[20:27] dmask:1 dim:SQ_RSRC_IMG_1D\n end:\n"),
            0);
}

}  // namespace
}  // namespace relane::lift
