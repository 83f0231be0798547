#include "passes/ordering/keep_lock_step.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(KeepLockStep, PutsABarrierBeforeAReadOfAnotherLanesElement) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64 shared=1024
%id:b32 = LocalId
%own:b32 = Shl %id 2
Store true %own 1 space=shared bytes=4
%x:b32 = Load true 8 space=shared bytes=4
Store true 0 %x space=storage bytes=4
)");
  EXPECT_EQ(body_of(keep_lock_step_in_groups(before).value()), R"(
%1:b32 = LocalId #0
%2:b32 = Shl %1 2
Store true %2 1 space=shared bytes=4
Barrier shared-only
%3:b32 = Load true 8 space=shared bytes=4
Store true 0 %3 space=storage bytes=4
)");
}

TEST(KeepLockStep, NeedsOnlyTheWaveToMeetInTheWaveForm) {
  const ir::Function before = parse_ir(R"(shader form=wave x=64 shared=1024
%id:b32 = LocalId
%own:b32 = Shl %id 2
Store true %own 1 space=shared bytes=4
%x:b32 = Load true 8 space=shared bytes=4
Store true 0 %x space=storage bytes=4
)");
  EXPECT_EQ(body_of(keep_lock_step_in_waves(before)), R"(
%1:b32 = LocalId #0
%2:b32 = Shl %1 2
Store true %2 1 space=shared bytes=4
WaveBarrier shared-only
%3:b32 = Load true 8 space=shared bytes=4
Store true 0 %3 space=storage bytes=4
)");
}

TEST(KeepLockStep, LeavesALanesOwnElementAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64 shared=1024
%id:b32 = LocalId
%own:b32 = Shl %id 2
Store true %own 1 space=shared bytes=4
%x:b32 = Load true %own space=shared bytes=4
Store true 0 %x space=storage bytes=4
)");
  EXPECT_EQ(body_of(keep_lock_step_in_groups(before).value()), body_of(before));
}

constexpr int kNoPlaceForABarrier = -1;

/// How many barriers the pass leaves in `body`, in which each `{}` stands for one of `holes`. The
/// body may use %id, and %own, which is the address of the lane's own dword.
template <typename... Holes>
int barriers_in(std::string_view body, const Holes&... holes) {
  const std::string start = R"(shader form=lane x=64 shared=1024
%id:b32 = LocalId
%own:b32 = Shl %id 2)";
  const auto after =
      keep_lock_step_in_groups(parse_ir(start + fmt::format(fmt::runtime(body), holes...)));
  if (!after) return kNoPlaceForABarrier;
  return static_cast<int>(std::ranges::count(after->code, ir::Op::Barrier, &ir::Inst::op));
}

TEST(KeepLockStep, KnowsWhereTheLanesElementsEnd) {
  constexpr std::string_view kBody = R"(
Store true %own 1 space=shared bytes=4
%x:b32 = Load true {} space=shared bytes=4
Store true 0 %x space=storage bytes=4
)";
  EXPECT_EQ(barriers_in(kBody, 252), 1);
  EXPECT_EQ(barriers_in(kBody, 256), 0);
}

TEST(KeepLockStep, LetsTheLowerLanesReadTheUpperElements) {
  constexpr std::string_view kBody = R"(
%m:bool = LtU %id {}
If %m
  %other:b32 = Add %own 64
  %x:b32 = Load true %other space=shared bytes=4
  Store true %own %x space=shared bytes=4
Else
EndIf
)";
  EXPECT_EQ(barriers_in(kBody, 16), 0);
  EXPECT_EQ(barriers_in(kBody, 17), kNoPlaceForABarrier);
}

TEST(KeepLockStep, LetsLanesBelowAUniformDistanceReadThatFarOn) {
  constexpr std::string_view kBody = R"(
%any:b32 = {}
%n:b32 = And %any 31
%m:bool = {} %id %n
If %m
  %far:b32 = Add %id %n
  %other:b32 = Shl %far 2
  %x:b32 = Load true %other space=shared bytes=4
  Store true %own %x space=shared bytes=4
Else
EndIf
)";
  EXPECT_EQ(barriers_in(kBody, "UserData", "LtU"), 0);
  EXPECT_EQ(barriers_in(kBody, "UserData", "LeU"), kNoPlaceForABarrier);
  EXPECT_EQ(barriers_in(kBody, "Add %id 1", "LtU"), kNoPlaceForABarrier);
}

TEST(KeepLockStep, OrdersAnIndexThatWrapsInLaneZero) {
  constexpr std::string_view kBody = R"(
Store true %own 1 space=shared bytes=4
%left:b32 = Add %id 0xffffffff
%m:bool = LtU %left 8
If %m
  %at:b32 = Shl %left 2
  %x:b32 = Load true %at space=shared bytes=4
  Store true 0 %x space=storage bytes=4
Else
EndIf
)";
  EXPECT_EQ(barriers_in(kBody), 1);
}

TEST(KeepLockStep, KeepsRowsApartIfTheyAreAsLongAsTheWave) {
  constexpr std::string_view kBody = R"(
%any:b32 = UserData
%row:b32 = And %any 1
%start:b32 = Mul %row {}
%at:b32 = Add %own %start
Store true %own 1 space=shared bytes=4
%x:b32 = Load true %at space=shared bytes=4
Store true 0 %x space=storage bytes=4
)";
  EXPECT_EQ(barriers_in(kBody, 256), 0);
  EXPECT_EQ(barriers_in(kBody, 128), 1);
}

// The loop tests at its top, as ACO's do.
TEST(KeepLockStep, AddsABarrierOnTheBackEdgeOnlyIfThereIsNone) {
  constexpr std::string_view kBody = R"(
Loop
  %i:b32 = LoopPhi 0 %next
  %done:bool = LeU 8 %i
  %more:bool = Not %done
  If %more
    %other:b32 = Shl %i 2
    {}
    Store true %own %i space=shared bytes=4
    Barrier
    %x:b32 = Load true %other space=shared bytes=4
    Store true 0 %x space=storage bytes=4
    {}
    %raised:b32 = Add %i 1
  Else
  EndIf
  %next:b32 = Phi %raised %i
EndLoop %more
)";
  EXPECT_EQ(barriers_in(kBody, "", ""), 2);
  EXPECT_EQ(barriers_in(kBody, "", "Barrier"), 2);
  EXPECT_EQ(barriers_in(kBody, "Barrier", ""), 2);
}

TEST(KeepLockStep, TriesEachThreadWhereAnAddressIsNoMultipleOfAnId) {
  constexpr std::string_view kBody = R"(
%bit:b32 = And %id 4
%m:bool = Eq %bit 0
%partner:b32 = Xor %id {}
%other:b32 = Shl %partner 2
%x:b32 = Load %m %other space=shared bytes=4
Store %m %own %x space=shared bytes=4
)";
  EXPECT_EQ(barriers_in(kBody, 4), 0);
  EXPECT_EQ(barriers_in(kBody, 2), 1);
}

TEST(KeepLockStep, TriesEachValueOfALoopsCounter) {
  constexpr std::string_view kBody = R"(
Loop
  %step:b32 = LoopPhi 16 %next
  %tested:b32 = And %step {}
  %bit:b32 = And %id %tested
  %m:bool = Eq %bit 0
  %partner:b32 = Xor %id %step
  %other:b32 = Shl %partner 2
  %x:b32 = Load %m %other space=shared bytes=4
  Store %m %own %x space=shared bytes=4
  Barrier
  %next:b32 = ShrU %step 1
  %more:bool = Ne %next 0
EndLoop %more
)";
  EXPECT_EQ(barriers_in(kBody, 31), 1);
  // Only in the last trip do the lanes that write read each other's elements.
  EXPECT_EQ(barriers_in(kBody, 30), 2);
}

TEST(KeepLockStep, AddsNoBarrierThatAPollingWaveCouldKeepOthersAt) {
  constexpr std::string_view kBody = R"(shader form=lane x=128 shared=1024
%id:b32 = LocalId
%own:b32 = Shl %id 2
Loop
  %flag:b32 = Load true 1020 space=shared bytes=4
  %waits:bool = Eq %flag 0
EndLoop %waits
{}
Store true %own 1 space=shared bytes=4
%x:b32 = Load true 8 space=shared bytes=4
Store true 1020 %x space=shared bytes=4
)";
  const auto is_per_lane = [&](std::string_view between) {
    return keep_lock_step_in_groups(parse_ir(fmt::format(fmt::runtime(kBody), between)))
        .has_value();
  };
  EXPECT_FALSE(is_per_lane(""));
  EXPECT_TRUE(is_per_lane("Barrier"));
}

TEST(KeepLockStep, CountsABarrierThatFollowsAnAccessInItsOwnArm) {
  constexpr std::string_view kBody = R"(
%any:b32 = UserData
%taken:bool = Eq %any 0
If %taken
  Store true %own 1 space=shared bytes=4
  {}
Else
  {}
EndIf
%x:b32 = Load true 8 space=shared bytes=4
Store true 0 %x space=storage bytes=4
)";
  EXPECT_EQ(barriers_in(kBody, "Barrier", ""), 1);
  EXPECT_EQ(barriers_in(kBody, "", "Barrier"), 2);
}

}  // namespace
}  // namespace relane::passes
