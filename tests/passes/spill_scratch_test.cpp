#include "passes/memory/spill_scratch.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

constexpr const char* kStore = R"(shader form=lane x=8 scratch=64
%x:b32 = UserData #0
Store true 4 %x space=scratch bytes=4
)";

TEST(SpillScratch, GivesEachInvocationItsOwnPartOfABuffer) {
  const ir::Function after = spill_scratch(parse_ir(kStore), {.private_memory_bytes = 60});
  EXPECT_EQ(after.header.scratch_bytes, 0);
  EXPECT_EQ(after.header.spilled_scratch_bytes, 512);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = UserData #0
%2:b32 = GroupId #2
%3:b32 = GroupCount #1
%4:b32 = Mul %2 %3
%5:b32 = GroupId #1
%6:b32 = Add %4 %5
%7:b32 = GroupCount #0
%8:b32 = Mul %6 %7
%9:b32 = GroupId #0
%10:b32 = Add %8 %9
%11:b32 = Shl %10 3
%12:b32 = LocalIndex
%13:b32 = Add %11 %12
%14:b32 = Shl %13 6
%15:b32 = Add %14 4
Store true %15 %1 space=storage buffer=scratch-spill bytes=4
)");
}

TEST(SpillScratch, LeavesWhatFitsAlone) {
  const ir::Function before = parse_ir(kStore);
  EXPECT_EQ(body_of(spill_scratch(before, {.private_memory_bytes = 64})), body_of(before));
}

}  // namespace
}  // namespace relane::passes
