#include "passes/ordering/waitless_loops.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

ir::Value first(const ir::Function& function, ir::Op op) {
  const auto found = std::ranges::find(function.code, op, &ir::Inst::op);
  return ir::Value{static_cast<u32>(found - function.code.begin())};
}

bool is_retry(std::string_view next_expected, std::string_view goes_on, std::string_view address) {
  const ir::Function wave = test::parse_ir(fmt::format(R"(shader x=128
Loop
  %active:bool = LoopPhi true %continues still-looping
  %expected:b32 = LoopPhi 0 %next
  %found:b32 = Atomic %active {} 1 %expected space=storage bytes=4 atomic=compare-swap
  %again:bool = {} %found %expected
  %continues:bool = And %active %again
  %next:b32 = Select %active {} %expected
  %vote:bool = Any %continues
EndLoop %vote
)",
                                                       address, goes_on, next_expected));
  analysis::Truth truth(wave);
  return is_retried_swap(wave, truth, first(wave, ir::Op::Loop), first(wave, ir::Op::Atomic));
}

TEST(WaitlessLoops, ARetriedSwapIsNeitherALockNorAWaitForAChange) {
  EXPECT_TRUE(is_retry("%found", "Ne", "0"));
  EXPECT_FALSE(is_retry("0", "Ne", "0"));
  EXPECT_FALSE(is_retry("%found", "Eq", "0"));
  EXPECT_FALSE(is_retry("%found", "Ne", "%expected"));
}

TEST(WaitlessLoops, ASearchMovesOnWhateverItFinds) {
  const auto is_search = [](std::string_view moves) {
    const ir::Function lane = test::parse_ir(fmt::format(R"(shader form=lane x=128 shared=1024
Loop
  %i:b32 = LoopPhi 0 %next
  %address:b32 = Shl %i 2
  %x:b32 = Load true %address space=shared bytes=4
  %is_set:bool = Ne %x 0
  %more:bool = LtU %x 9
  %raised:b32 = Add %i 2
  %next:b32 = Select {} %raised %i
EndLoop %more
)",
                                                         moves));
    analysis::Truth truth(lane);
    return moves_on(lane, truth, first(lane, ir::Op::Loop), first(lane, ir::Op::Load));
  };
  EXPECT_TRUE(is_search("%more"));
  EXPECT_FALSE(is_search("%is_set"));
}

}  // namespace
}  // namespace relane::passes
