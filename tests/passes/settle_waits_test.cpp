#include "passes/ordering/settle_waits.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(SettleWaits, DropsAWaitForALoad) {
  const ir::Function before = parse_ir(R"(shader x=64
%id:b32 = LocalId
%own:b64 = Pack %id 1
%x:b32 = Load true %own space=global bytes=4
Wait for=0
Store true %own %x space=global bytes=4
)");
  ir::Function after = before;
  settle_waits(after);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = LocalId #0
%2:b64 = Pack %1 1
%3:b32 = Load true %2 space=global bytes=4
Store true %2 %3 space=global bytes=4
)");
}

TEST(SettleWaits, MakesAFenceOfAWaitBeforeAFlag) {
  const ir::Function before = parse_ir(R"(shader x=64
%id:b32 = LocalId
%own:b64 = Pack %id 1
%flag:b64 = Pack 0 2
Store true %own 7 space=global bytes=4
Wait for=stores
%old:b32 = Atomic true %flag 1 space=global bytes=4 atomic=add
)");
  ir::Function after = before;
  settle_waits(after);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = LocalId #0
%2:b64 = Pack %1 1
%3:b64 = Pack 0 2
Store true %2 7 space=global bytes=4
Fence
%4:b32 = Atomic true %3 1 space=global bytes=4 atomic=add
)");
}

TEST(SettleWaits, LeavesAWaitBetweenAStoreAndALoad) {
  const ir::Function before = parse_ir(R"(shader x=64
%id:b32 = LocalId
%own:b64 = Pack %id 1
Store true %own 7 space=global bytes=4
Wait for=0
%x:b32 = Load true %own space=global bytes=4
Store true %own %x space=global bytes=4
)");
  ir::Function after = before;
  settle_waits(after);
  EXPECT_EQ(body_of(after), body_of(before));
}

}  // namespace
}  // namespace relane::passes
