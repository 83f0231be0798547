#include "passes/lanes/separate_lanes.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

std::string separated(const ir::Function& wave) {
  return body_of(separate_lanes(wave, ir::find_live(wave)));
}

TEST(SeparateLanes, TurnsASkippedRegionIntoABranch) {
  const ir::Function before = parse_ir(R"(shader x=64
%id:b32 = LocalId
%m:bool = LtU %id 9
%vote:bool = Any %m
If %vote
  %x:b32 = Load %m %id space=storage bytes=4
Else
EndIf
%fresh:b32 = Phi %x undef:b32
%merged:b32 = Select %m %fresh 7
Store true %id %merged space=storage bytes=4
)");
  EXPECT_EQ(separated(before), R"(
%1:b32 = LocalId #0
%2:bool = LtU %1 9
If %2
  %3:b32 = Load true %1 space=storage bytes=4
Else
EndIf
%4:b32 = Phi %3 7
Store true %1 %4 space=storage bytes=4
)");
}

TEST(SeparateLanes, LetsALaneLeaveALoopByItself) {
  const ir::Function before = parse_ir(R"(shader x=64
%id:b32 = LocalId
Loop
  %active:bool = LoopPhi true %continues still-looping
  %trips:b32 = LoopPhi 0 %next
  %own:b32 = LoopPhi 0 %kept
  %next:b32 = Add %trips 1
  %kept:b32 = Select %active %next %own
  %more:bool = LtU %next %id
  %continues:bool = And %active %more
  %vote:bool = Any %continues
EndLoop %vote
%result:b32 = Exit %kept
Store true %id %result space=storage bytes=4
)");
  EXPECT_EQ(separated(before), R"(
%1:b32 = LocalId #0
Loop
  %2:b32 = LoopPhi 0 %3
  %3:b32 = Add %2 1
  %4:bool = LtU %3 %1
EndLoop %4
%5:b32 = Exit %3
Store true %1 %5 space=storage bytes=4
)");
}

TEST(SeparateLanes, LeavesHelpersBehindAfterTheLastUseOfTheQuad) {
  const ir::Function before = parse_ir(R"(shader grouping=quad stage=fragment
%helper:bool = IsHelper
%live:bool = Not %helper
%x:b32 = System value=frag-x
%across:b32 = QuadSwap %x #1
Loop
  %n:b32 = LoopPhi %across %kept
  %half:b32 = ShrU %n 1
  %kept:b32 = Select %live %half %n
  %more:bool = LtU 9 %half
  %vote:bool = Any %more
EndLoop %vote
%last:b32 = Exit %kept
StoreOutput %live %last
)");
  EXPECT_EQ(separated(before), R"(
%1:bool = IsHelper
%2:bool = Not %1
%3:b32 = System value=frag-x
%4:b32 = QuadSwap %3 #1
If %2
  Loop
    %5:b32 = LoopPhi %4 %6
    %6:b32 = ShrU %5 1
    %7:bool = LtU 9 %6
  EndLoop %7
  %8:b32 = Exit %6
  StoreOutput true %8 to=location
Else
EndIf
)");
}

TEST(SeparateLanes, LeavesAUniformBranchAlone) {
  const ir::Function before = parse_ir(R"(shader x=64
%n:b32 = UserData
%small:bool = LtU %n 9
If %small
  Store true 0 %n space=storage bytes=4
Else
EndIf
)");
  EXPECT_EQ(separated(before), body_of(before));
  EXPECT_FALSE(speaks_of_waves(before));
}

}  // namespace
}  // namespace relane::passes
