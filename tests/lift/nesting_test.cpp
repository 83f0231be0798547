// lavapipe 22.3 is silently wrong past 80 levels of ifs or of loops.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "harness/case_run.hpp"
#include "ir/text/text.hpp"

namespace relane::lift {
namespace {

u32 nesting_of(const ir::Function& function) {
  u32 depth = 0;
  u32 deepest = 0;
  for (const ir::Inst& inst : function.code) {
    if (inst.op == ir::Op::If || inst.op == ir::Op::Loop) deepest = std::max(deepest, ++depth);
    if (inst.op == ir::Op::EndIf || inst.op == ir::Op::EndLoop) --depth;
  }
  return deepest;
}

void expect_shallow_and_right(const std::string& text) {
  const test::Case parsed = test::parse_case(";; targets gfx1030/32\n" + text).value();
  test::CaseRun run = test::CaseRun::assemble(parsed, parsed.targets[0]).value();
  const auto interpreted = run.interpret();
  ASSERT_TRUE(interpreted) << describe(interpreted.error());
  u32 deepest = 0;
  const auto compared = run.compare_on_vulkan([&](std::string_view, std::string_view ir) {
    deepest = std::max(deepest, nesting_of(ir::parse(ir).value()));
  });
  ASSERT_TRUE(compared) << describe(compared.error());
  EXPECT_GT(deepest, 0U);
  EXPECT_LE(deepest, 64U);
}

TEST(Nesting, FlattensAChainOfElseIfs) {
  std::string text = ";; groups 100\n;; expect s12 = 3 * group + 1\n";
  for (u32 i = 0; i < 100; ++i) {
    text += fmt::format(
        "s_cmp_eq_u32 s8, {0}\n s_cbranch_scc0 t{0}\n s_mov_b32 s12, {1}\n s_branch end\n t{0}:\n",
        i, 3 * i + 1);
  }
  expect_shallow_and_right(text + "end:\n");
}

TEST(Nesting, BisectsALongTable) {
  std::string text = R"(;; groups 100
;; expect s20 = 100 - group
    s_lshl_b32 s14, s8, 2
    s_getpc_b64 s[12:13]
  here:
    s_add_u32 s16, s12, table - here
    s_addc_u32 s17, s13, 0
    s_load_dword s14, s[16:17], s14
    s_waitcnt lgkmcnt(0)
    s_add_u32 s12, s12, s14
    s_addc_u32 s13, s13, 0
    s_setpc_b64 s[12:13]
  )";
  std::string table = "s_branch end\n table:\n";
  for (u32 i = 0; i < 100; ++i) {
    text += fmt::format("c{}: s_add_u32 s20, s20, 1\n", i);
    table += fmt::format(".long c{} - here\n", i);
  }
  expect_shallow_and_right(text + table + "end:\n");
}

// Every thirtieth loop makes two trips, and group 1 skips the innermost.
TEST(Nesting, MergesLoopsThatNestTooDeep) {
  constexpr u32 kDepth = 90;
  std::string text = ";; groups 2\n;; expect s21 = group == 0 ? 8 : 0\n";
  for (u32 i = 0; i < kDepth; ++i) {
    text +=
        fmt::format("s_cmp_eq_u32 s8, {}\n s_cbranch_scc1 past{}\n again{}:\n", kDepth - i, i, i);
  }
  text += "s_add_u32 s21, s21, 1\n";
  for (u32 i = kDepth; i-- > 0;) {
    text += i % 30 == 29 ? fmt::format("s_xor_b32 s20, s20, {}\n s_bitcmp1_b32 s20, {}\n",
                                       1U << i / 30, i / 30)
                         : "s_cmp_eq_u32 s8, 1000\n";
    text += fmt::format("s_cbranch_scc1 again{0}\n past{0}:\n", i);
  }
  expect_shallow_and_right(text);
}

}  // namespace
}  // namespace relane::lift
