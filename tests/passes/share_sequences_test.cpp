#include "passes/routines/share_sequences.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(ShareSequences, MakesOneRoutineOfTwoExactDivisions) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%first:b32 = FDivRounded 0x40400000 %x @0x4
%second:b32 = FDivRounded 0x40400000 %first @0x8
Store true 0 %second space=storage bytes=4
)");
  EXPECT_EQ(body_of(share_sequences(before, Host{}, Layout{}, /*least_saving=*/1)), R"(
%1:bool = Called #0 @0x4
If %1 @0x4
  %2:b32 = Parameter %1 #0 @0x4
  %3:b32 = FDivRounded 0x40400000 %2 @0x4
  %4:b32 = List %3 @0x4
  Return %4 @0x4
Else @0x4
EndIf @0x4
%5:b32 = UserData #0
%6:b32 = List %5 @0x4
%7:b32 = Call %6 #0 @0x4
%8:b32 = List %7 @0x8
%9:b32 = Call %8 #0 @0x8
Store true 0 %9 space=storage bytes=4
)");
}

TEST(ShareSequences, LeavesASmallShaderAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%first:b32 = FDivRounded 0x40400000 %x @0x4
%second:b32 = FDivRounded 0x40400000 %first @0x8
Store true 0 %second space=storage bytes=4
)");
  EXPECT_EQ(body_of(share_sequences(before, Host{}, Layout{}, /*least_saving=*/1000)),
            body_of(before));
}

}  // namespace
}  // namespace relane::passes
