#include "passes/lanes/spread_lanes.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

/// On the default host's 32 invocations.
ir::Function spread_over_32(const ir::Function& wave) {
  return spread_lanes(wave, WaveShape::choose(wave.header, Host{}));
}

TEST(SpreadLanes, RepeatsOnlyWhatDiffersBetweenSlots) {
  const ir::Function before = parse_ir(R"(shader x=64
%lane:b32 = LaneId
%limit:b32 = UserData
%m:bool = LtU %lane %limit
%vote:bool = Any %m
Store %vote 0 %limit space=storage bytes=4
)");
  const ir::Function after = spread_over_32(before);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = LaneId
%2:b32 = And %1 31
%3:b32 = Or %2 32
%4:b32 = UserData #0
%5:bool = LtU %2 %4
%6:bool = LtU %3 %4
%7:bool = Or %5 %6
%8:bool = Any %7
Store %8 0 %4 space=storage bytes=4
)");
  EXPECT_EQ(after.header.workgroup_size[0], 32U);
}

TEST(SpreadLanes, KeepsIdleInvocationsOutOfARoutineFromOutside) {
  const ir::Function before = parse_ir(R"(shader wave=32 x=32
Store true 0 0 space=storage bytes=4
%called:bool = Called
If %called
  %at:b32 = Parameter %called
  Store true %at 1 space=storage bytes=4
Else
EndIf
%lane:b32 = LaneId
%arguments:b32 = List %lane
CallEffect true %arguments
)");
  const auto shape = WaveShape::choose(before.header, {.subgroup_size = 64});
  EXPECT_EQ(body_of(spread_lanes(before, shape)), R"(
%1:b32 = LaneId
%2:bool = LtU %1 32
Store %2 0 0 space=storage bytes=4
%3:bool = Called #0
If %3
  %4:b32 = Parameter %3 #0
  Store true %4 1 space=storage bytes=4
Else
EndIf
%5:b32 = And %1 31
%6:b32 = List %5
CallEffect %2 %6 #0
)");
}

TEST(SpreadLanes, LeavesScalarWorkAlone) {
  const ir::Function before = parse_ir(R"(shader x=64
%n:b32 = UserData
%next:b32 = Add %n 1
Store true 0 %next space=storage bytes=4
)");
  EXPECT_EQ(body_of(spread_over_32(before)), body_of(before));
}

}  // namespace
}  // namespace relane::passes
