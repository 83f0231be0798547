#include "passes/memory/expand_atomics.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(ExpandAtomics, LoopsOnACompareAndSwap) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%old:b32 = Atomic true 8 %x space=storage bytes=4 atomic=reverse-sub
Store true 0 %old space=storage bytes=4
)");
  EXPECT_EQ(body_of(expand_atomics(before)), R"(
%1:b32 = UserData #0
Loop
  %2:b32 = LoopPhi 0 %4
  %3:b32 = Sub %1 %2
  %4:b32 = Atomic true 8 %3 %2 space=storage bytes=4 align=4 atomic=compare-swap
  %5:bool = Ne %2 %4
EndLoop %5
%6:b32 = Exit %4
Store true 0 %6 space=storage bytes=4
)");
}

TEST(ExpandAtomics, LoadsAndStoresOnScratch) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64 scratch=16
%x:b32 = UserData #0
%old:b32 = Atomic true 8 %x space=scratch bytes=4
Store true 0 %old space=storage bytes=4
)");
  EXPECT_EQ(body_of(expand_atomics(before)), R"(
%1:b32 = UserData #0
%2:b32 = Load true 8 space=scratch bytes=4 align=4
Store true 8 %1 space=scratch bytes=4 align=4
Store true 0 %2 space=storage bytes=4
)");
}

TEST(ExpandAtomics, LeavesOneThatVulkanHasAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%old:b32 = Atomic true 8 %x space=storage bytes=4 atomic=add
Store true 0 %old space=storage bytes=4
)");
  EXPECT_EQ(body_of(expand_atomics(before)), body_of(before));
}

}  // namespace
}  // namespace relane::passes
