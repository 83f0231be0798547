#include "passes/ordering/order_memory.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(OrderMemory, TurnsAWaitBetweenLanesIntoABarrier) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%id:b32 = LocalId
%own:b32 = Shl %id 2
Store true %own 1 space=storage bytes=4
Wait
%x:b32 = Load true 8 space=storage bytes=4
Store true %own %x space=storage buffer=1 bytes=4
)");
  Approximations none;
  EXPECT_EQ(body_of(order_memory(before, none)), R"(
%1:b32 = LocalId #0
%2:b32 = Shl %1 2
Store true %2 1 space=storage bytes=4
Barrier
%3:b32 = Load true 8 space=storage bytes=4
Store true %2 %3 space=storage buffer=1 bytes=4
)");
}

TEST(OrderMemory, IfConvertsADivergentBranchThatNeedsABarrier) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%id:b32 = LocalId
%own:b32 = Shl %id 2
%m:bool = LtU %id 9
If %m
  Store true %own 1 space=storage bytes=4
  %x:b32 = Load true 8 space=storage bytes=4
  Store true %own %x space=storage buffer=1 bytes=4
Else
EndIf
)");
  Approximations none;
  EXPECT_EQ(body_of(order_memory(before, none)), R"(
%1:b32 = LocalId #0
%2:b32 = Shl %1 2
%3:bool = LtU %1 9
Store %3 %2 1 space=storage bytes=4
Barrier
%4:b32 = Load %3 8 space=storage bytes=4
Store %3 %2 %4 space=storage buffer=1 bytes=4
)");
}

TEST(OrderMemory, LeavesALanesOwnElementAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%id:b32 = LocalId
%own:b32 = Shl %id 2
%x:b32 = Load true %own space=storage bytes=4
%next:b32 = Add %x 1
Store true %own %next space=storage bytes=4
)");
  Approximations none;
  EXPECT_EQ(body_of(order_memory(before, none)), body_of(before));
}

}  // namespace
}  // namespace relane::passes
