#include "passes/host/enclose_loops.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(EncloseLoops, PutsALoopInABranchBehindAnOpaquePredicate) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%taken:bool = LtU 9 %x
If %taken
  Loop
    %at:b32 = LoopPhi %x %next
    %next:b32 = Load true %at space=uniform bytes=4
    %more:bool = Ne %next 0
    Store true 0 %next space=storage bytes=4
  EndLoop %more
Else
EndIf
)");
  EXPECT_EQ(body_of(enclose_loops(before)), R"(
%1:b32 = UserData #0
%2:bool = LtU 9 %1
If %2
  %3:b32 = GroupId #0
  %4:b32 = Mul %3 %3
  %5:b32 = And %4 2
  %6:bool = Eq %5 0
  If %6
    Loop
      %7:b32 = LoopPhi %1 %8
      %8:b32 = Load true %7 space=uniform bytes=4
      %9:bool = Ne %8 0
      Store true 0 %8 space=storage bytes=4
    EndLoop %9
  Else
  EndIf
Else
EndIf
)");
  EXPECT_TRUE(may_leak_descriptors(before));
}

TEST(EncloseLoops, LeavesALoopOutsideBranchesAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
Loop
  %at:b32 = LoopPhi %x %next
  %next:b32 = Load true %at space=uniform bytes=4
  %more:bool = Ne %next 0
  Store true 0 %next space=storage bytes=4
EndLoop %more
)");
  EXPECT_EQ(body_of(enclose_loops(before)), body_of(before));
  EXPECT_FALSE(may_leak_descriptors(before));
}

}  // namespace
}  // namespace relane::passes
