#include "passes/host/store_faults.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

// This is kind 3, and a record has 16 bytes: kind, offset, and the two halves of the value.
TEST(StoreFaults, LetsTheFirstLaneFillInTheRecord) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%bad:bool = LtU 9 %x
Fault %bad %x 7 kind=unknown-jump-target @0x20
)");
  EXPECT_EQ(body_of(store_faults(before)), R"(
%1:b32 = UserData #0
%2:bool = LtU 9 %1
%3:b32 = Atomic %2 48 3 space=storage buffer=faults bytes=4 align=4 @0x20
%4:bool = Eq %3 0 @0x20
%5:bool = And %2 %4 @0x20
Store %5 52 32 space=storage buffer=faults bytes=4 align=4 @0x20
Store %5 56 %1 space=storage buffer=faults bytes=4 align=4 @0x20
Store %5 60 7 space=storage buffer=faults bytes=4 align=4 @0x20
)");
}

TEST(StoreFaults, LeavesAFunctionWithoutFaultsAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
Store true 0 %x space=storage bytes=4
)");
  EXPECT_EQ(body_of(store_faults(before)), body_of(before));
}

}  // namespace
}  // namespace relane::passes
