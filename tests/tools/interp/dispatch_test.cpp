// What tests/cases cannot show: the interpreter's errors, its observer and its address space.

#include "interp/dispatch.hpp"

#include <gmock/gmock.h>

#include <array>
#include <vector>

#include "harness/assemble.hpp"

namespace relane::interp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Result<void> dispatch_text(std::string_view text, const Dispatch& dispatch = {},
                           AddressSpace memory = {}) {
  const auto code = test::assemble(text, Arch::Gfx700);
  return run_dispatch({.code = code}, dispatch, memory);
}

TEST(Dispatch, AnEndlessLoopMeetsTheStepLimit) {
  const auto ran = dispatch_text("s_nop 0\n again: s_branch again", {.step_limit = 100});
  ASSERT_FALSE(ran);
  EXPECT_EQ(ran.error().kind, ErrorKind::LimitExceeded);
  EXPECT_EQ(ran.error().offset, 4);
}

TEST(Dispatch, RunningOffTheCodeIsAnError) {
  for (const char* text : {"s_nop 0", "s_branch -9", "s_mov_b64 s[0:1], -1\n s_setpc_b64 s[0:1]"}) {
    const auto ran = dispatch_text(text, {.code_address = 0x1000});
    ASSERT_FALSE(ran) << text;
    EXPECT_THAT(ran.error().message, HasSubstr("there is no code"));
  }
}

TEST(Dispatch, AnExportNeedsAGraphicsStage) {
  const auto ran = dispatch_text("exp mrt0 v0, off, off, off");
  ASSERT_FALSE(ran);
  EXPECT_THAT(ran.error().instruction, HasSubstr("exp mrt0"));
}

TEST(Dispatch, CallsCodeInGuestMemoryAndShowsEachStep) {
  AddressSpace memory;
  ASSERT_TRUE(
      memory.map(0x100, test::assemble("s_mov_b32 s4, 7\n s_setpc_b64 s[2:3]", Arch::Gfx700)));
  const std::array<u32, 2> callee{0x100, 0};
  std::vector<std::array<u32, 2>> seen;
  const Observer observer = [&](const Wave& wave, const isa::Instruction&, u32 offset) {
    seen.push_back({offset, wave.sgprs[4]});
  };
  ASSERT_TRUE(dispatch_text("s_swappc_b64 s[2:3], s[0:1]\n s_endpgm",
                            {.user_data = callee, .observer = observer}, memory));
  EXPECT_THAT(seen, ElementsAre(ElementsAre(0, 0), ElementsAre(0x100, 7), ElementsAre(0x104, 7),
                                ElementsAre(4, 7)));
}

TEST(Dispatch, AForkRunsTheSmallerSideFirst) {
  std::vector<u64> masks;
  const Observer observer = [&](const Wave& wave, const isa::Instruction& instruction, u32) {
    if (instruction.opcode == isa::Opcode::s_nop) masks.push_back(wave.exec());
  };
  ASSERT_TRUE(dispatch_text(R"(
      s_mov_b64 s[20:21], 5
      s_cbranch_i_fork s[20:21], taken
      s_nop 0
      s_branch join
    taken: s_nop 0
    join: s_cbranch_join s22
      s_endpgm)",
                            {.observer = observer}));
  EXPECT_THAT(masks, ElementsAre(5, ~u64{5}));
}

TEST(AddressSpace, AnAccessSpansRangesAndHoles) {
  AddressSpace memory;
  ASSERT_TRUE(memory.map(0x10, std::vector<std::byte>(2)));
  ASSERT_TRUE(memory.map(0x13, std::vector<std::byte>(1)));
  EXPECT_FALSE(memory.map(0x0f, std::vector<std::byte>(2)));
  EXPECT_FALSE(memory.map(AddressSpace::kAddressMask, std::vector<std::byte>(2)));

  u32 word = 0x44332211;
  EXPECT_FALSE(memory.store(0xffff'0000'0000'0010, std::as_bytes(std::span(&word, 1))));
  EXPECT_FALSE(memory.load(0x10, std::as_writable_bytes(std::span(&word, 1))));
  EXPECT_EQ(word, 0x44002211);
}

}  // namespace
}  // namespace relane::interp
