#include "analysis/independence.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::analysis {
namespace {

using test::parse_ir;

constexpr std::string_view kIndependent = "independent";

/// What the proof says of `body`, in which each `{}` stands for one of `holes`. The body may use
/// %id, a mask %m that only some lanes have, and its %vote.
template <typename... Holes>
std::string_view verdict(std::string_view body, const Holes&... holes) {
  const std::string start = R"(shader x=64
%id:b32 = LocalId
%m:bool = LtU %id 9
%vote:bool = Any %m)";
  const ir::Function wave = parse_ir(start + fmt::format(fmt::runtime(body), holes...));
  Truth truth(wave);
  const auto dependence = find_dependence(wave, ir::find_live(wave), truth);
  return dependence ? dependence->reason : kIndependent;
}

TEST(Independence, OnlyTheLanesThatTookABranchMayReadItsScalar) {
  constexpr std::string_view kBody = R"(
If %vote
Else
EndIf
%scalar:b32 = Phi 1 0
Store {} %id %scalar space=storage bytes=4
)";
  EXPECT_EQ(verdict(kBody, "%m"), kIndependent);
  EXPECT_EQ(verdict(kBody, "true"),
            "a scalar written behind a skipped branch is read by other lanes");
}

TEST(Independence, OnlyTheLanesThatTookABranchMayHaveAnEffectInIt) {
  constexpr std::string_view kBody = R"(
If %vote
  Store {} %id 1 space=storage bytes=4
Else
EndIf
)";
  EXPECT_EQ(verdict(kBody, "%m"), kIndependent);
  EXPECT_EQ(verdict(kBody, "true"), "the result of a vote is used by lanes that did not cause it");
}

TEST(Independence, TheFirstLaneMayBeReadOnlyIfAllHoldTheSame) {
  constexpr std::string_view kBody = R"(
%uniform:b32 = UserData
%first:b32 = ReadFirst %m {}
Store %m %id %first space=storage bytes=4
)";
  EXPECT_EQ(verdict(kBody, "%uniform"), kIndependent);
  EXPECT_EQ(verdict(kBody, "%id"), "a lane reads other lanes");
}

TEST(Independence, ALaneMayNotLoadWhereTheWaveDoesNot) {
  constexpr std::string_view kBody = R"(
%none:bool = Not %vote
If {0}
  %x:b32 = Load true 0 space=storage bytes=4
Else
EndIf
%loaded:b32 = Phi %x 0
Store %m %id %loaded space=storage bytes=4
)";
  EXPECT_EQ(verdict(kBody, "%vote"), kIndependent);
  EXPECT_EQ(verdict(kBody, "%none"), "the result of a vote is used by lanes that did not cause it");
}

// With an odd limit the loop never ends, and a lane without %m must not find that out.
TEST(Independence, ALaneMayNotEnterALoopThatTheWaveSkips) {
  constexpr std::string_view kBody = R"(
%limit:b32 = UserData
%none:bool = Not %vote
If {0}
  Loop
    %i:b32 = LoopPhi 0 %next
    %next:b32 = Add %i 2
    %more:bool = Ne %next %limit
  EndLoop %more
  %last:b32 = Exit %next
Else
EndIf
%count:b32 = Phi %last 0
Store %m %id %count space=storage bytes=4
)";
  EXPECT_EQ(verdict(kBody, "%vote"), kIndependent);
  EXPECT_EQ(verdict(kBody, "%none"), "the result of a vote is used by lanes that did not cause it");
}

/// The example in docs/per-lane-proof.md, with room for more in the loop and after it.
constexpr std::string_view kDivergentLoop = R"(
Loop
  %active:bool = LoopPhi true %continues still-looping
  %trips:b32 = LoopPhi 0 %next
  %own:b32 = LoopPhi 0 %kept
  %next:b32 = Add %trips 1
  %kept:b32 = Select %active %next %own
  %more:bool = LtU %next %id
  %continues:bool = And %active %more
  %again:bool = Any %continues
  {}
EndLoop %again
%of_lane:b32 = Exit %kept
%of_wave:b32 = Exit %next
{}
)";

TEST(Independence, ALaneMayCountItsOwnTripsButNotTheWaves) {
  EXPECT_EQ(verdict(kDivergentLoop, "", "Store true %id %of_lane space=storage"), kIndependent);
  EXPECT_EQ(verdict(kDivergentLoop, "", "Store true %id %of_wave space=storage"),
            "a value depends on how many trips the whole wave makes");
}

TEST(Independence, ALaneThatHasLeftALoopMayHaveNoEffectInIt) {
  EXPECT_EQ(verdict(kDivergentLoop, "Store %active %id %next space=storage", ""), kIndependent);
  EXPECT_EQ(verdict(kDivergentLoop, "Store true %id %next space=storage", ""),
            "a loop's trips depend on other lanes");
}

// Without the other lanes' vote the flag is never raised, so the lane run would load from 4096.
TEST(Independence, AFlagMayNotChangeByAVoteOnceALaneHasLeft) {
  constexpr std::string_view kBody = R"(
%not_m:bool = Not %m
%by_others:bool = And %vote %not_m
Loop
  %active:bool = LoopPhi true %continues still-looping
  %trips:b32 = LoopPhi 0 %next
  %flag:bool = LoopPhi false %raised
  %left:bool = Not %active
  %late:bool = And %left {}
  %raised:bool = Or %flag %late
  %next:b32 = Add %trips 1
  %more:bool = LtU %next %id
  %continues:bool = And %active %more
  %again:bool = Any %continues
EndLoop %again
%result:bool = Exit %raised
%address:b32 = Select %result 0 4096
%x:b32 = Load true %address space=storage bytes=4
Store %m %id %x space=storage bytes=4
)";
  EXPECT_EQ(verdict(kBody, "false"), kIndependent);
  EXPECT_EQ(verdict(kBody, "%by_others"),
            "the result of a vote is used by lanes that did not cause it");
}

// The first round assumes that the runs agree on %sum, and has to take that back.
TEST(Independence, AVoteThatComesRoundTheBackEdgeIsStillAVote) {
  constexpr std::string_view kBody = R"(
Loop
  %i:b32 = LoopPhi 0 %next
  %sum:b32 = LoopPhi 0 %raised
  Store {} %id %sum space=storage bytes=4
  %amount:b32 = Select %vote 1 2
  %raised:b32 = Add %sum %amount
  %next:b32 = Add %i 1
  %more:bool = LtU %next 4
EndLoop %more
)";
  EXPECT_EQ(verdict(kBody, "%m"), kIndependent);
  EXPECT_EQ(verdict(kBody, "true"), "an effect depends on other lanes");
}

TEST(Independence, AVoteMayChooseBetweenTwoWaysToWorkOutOneValue) {
  constexpr std::string_view kBody = R"(
If %vote
  %x:b32 = Add %id 1
Else
  %y:b32 = Add %id {}
EndIf
%either:b32 = Phi %x %y
Store true %id %either space=storage bytes=4
)";
  EXPECT_EQ(verdict(kBody, 1), kIndependent);
  EXPECT_EQ(verdict(kBody, 2), "a scalar written behind a skipped branch is read by other lanes");
}

// As ACO does it: once no pixel is left, the wave takes a short way out that discards them all.
TEST(Independence, AWaveMayDiscardEarlyOnlyThePixelsThatWouldDieAnyway) {
  constexpr std::string_view kBody = R"(shader grouping=quad stage=fragment
%alpha:b32 = LoadInput location=0
%lives:bool = LtU %alpha 9
%dies:bool = Not %lives
%vote:bool = Any %lives
If %vote
  Demote {}
Else
  Demote true
EndIf
)";
  const auto depends = [&](std::string_view discarded) {
    const ir::Function wave = parse_ir(fmt::format(fmt::runtime(kBody), discarded));
    Truth truth(wave);
    return find_dependence(wave, ir::find_live(wave), truth).has_value();
  };
  EXPECT_FALSE(depends("%dies"));
  EXPECT_TRUE(depends("false"));
}

}  // namespace
}  // namespace relane::analysis
