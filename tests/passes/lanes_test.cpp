#include <fmt/core.h>

#include "analysis/independence.hpp"
#include "harness/ir_text.hpp"
#include "passes/lanes/recognise_scans.hpp"
#include "passes/lanes/separate_lanes.hpp"
#include "passes/lanes/spread_lanes.hpp"
#include "passes/ordering/keep_lock_step.hpp"
#include "passes/ordering/narrow_barriers.hpp"

namespace relane::passes {
namespace {

using test::body_of;

ir::Function wave64(const std::string& body) {
  return test::parse_ir("shader x=64 shared=1024\n%id:b32 = LocalId" + body);
}

/// The function for one lane, or why there is none.
std::string separated(const std::string& body) {
  const ir::Function wave = wave64(body);
  const ir::Liveness live = ir::find_live(wave);
  analysis::Truth truth(wave);
  if (const auto dependence = analysis::find_dependence(wave, live, truth))
    return dependence->reason;
  return body_of(separate_lanes(wave, live));
}

TEST(SeparateLanes, TurnsASkippedRegionIntoABranch) {
  EXPECT_EQ(separated(R"(
%m:bool = LtU %id 9
%vote:bool = Any %m
If %vote
  %x:b32 = Load %m %id space=storage bytes=4
Else
EndIf
%fresh:b32 = Phi %x undef:b32
%merged:b32 = Select %m %fresh 7
Store true %id %merged space=storage bytes=4
)"),
            R"(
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

TEST(SeparateLanes, LeavesHelpersBehindAfterTheLastUseOfTheQuad) {
  const ir::Function wave = test::parse_ir(R"(shader grouping=quad stage=fragment
%helper:bool = IsHelper
%live:bool = Not %helper
%x:b32 = LoadInput
%across:b32 = QuadSwap %x #1
Loop
  %n:b32 = LoopPhi %across %kept
  %half:b32 = ShrU %n 1
  %kept:b32 = Select %live %half %n
  %more:bool = LtU 9 %half
EndLoop %more
%last:b32 = Exit %kept
StoreOutput %live %last
)");
  const std::string lane = body_of(separate_lanes(wave, ir::find_live(wave)));
  EXPECT_LT(lane.find("QuadSwap"), lane.find("If"));
  EXPECT_LT(lane.find("If"), lane.find("Loop"));
  EXPECT_EQ(lane.find("Select"), std::string::npos);
  EXPECT_NE(lane.find("StoreOutput true"), std::string::npos);
}

TEST(SeparateLanes, AcceptsASkippedScalarOnlyWhereItsLanesReadIt) {
  const std::string region = R"(
%m:bool = LtU %id 9
%vote:bool = Any %m
If %vote
Else
EndIf
%scalar:b32 = Phi 1 0
)";
  EXPECT_EQ(separated(region + "Store true %id %scalar"),
            "a scalar written behind a skipped branch is read by other lanes");
  EXPECT_EQ(separated(region + "Store %m %id %scalar").find("Any"), std::string::npos);
  EXPECT_NE(separated(region + "Store %m %id %scalar").find("Store"), std::string::npos);
}

TEST(SeparateLanes, LetsALaneLeaveALoopButNotCountTheWavesTrips) {
  const std::string loop = R"(
Loop
  %active:bool = LoopPhi true %stays still-looping
  %trips:b32 = LoopPhi 0 %next
  %own:b32 = LoopPhi 0 %kept
  %next:b32 = Add %trips 1
  %kept:b32 = Select %active %next %own
  %more:bool = LtU %next %id
  %stays:bool = And %active %more
  %vote:bool = Any %stays
EndLoop %vote
%of_wave:b32 = Exit %next
%of_lane:b32 = Exit %kept
)";
  EXPECT_EQ(separated(loop + "Store true %id %of_lane space=storage bytes=4"), R"(
%1:b32 = LocalId #0
Loop
  %2:b32 = LoopPhi 0 %3
  %3:b32 = Add %2 1
  %4:bool = LtU %3 %1
EndLoop %4
%5:b32 = Exit %3
Store true %1 %5 space=storage bytes=4
)");
  EXPECT_EQ(separated(loop + "Store true %id %of_wave"),
            "a value depends on how many trips the whole wave makes");
}

TEST(SpreadLanes, RepeatsOnlyWhatDiffersBetweenSlots) {
  const ir::Function wave = wave64(R"(
%limit:b32 = UserData
%m:bool = LtU %id %limit
%vote:bool = Any %m
Store %vote 0 %limit space=storage bytes=4
)");
  const std::string body = body_of(spread_lanes(wave, WaveShape::choose(wave.header, Host{})));
  const auto count = [&](std::string_view word) {
    size_t found = 0;
    for (size_t at = body.find(word); at != std::string::npos; at = body.find(word, at + 1))
      ++found;
    return found;
  };
  EXPECT_EQ(count("LtU"), 2U) << body;
  EXPECT_EQ(count("Any"), 1U) << body;
  EXPECT_EQ(count("UserData"), 1U) << body;
  EXPECT_EQ(count("Store"), 1U) << body;
}

/// Steps that each combine a lane's value with that of the lane at one of `distances`.
std::string ladder(const std::string& op, std::initializer_list<u32> distances, bool scans) {
  std::string text = "\n%lane:b32 = LaneId\n%v0:b32 = BitCount %id\n";
  u32 step = 0;
  for (const u32 distance : distances) {
    const char* pattern = scans ? "%s{1}:b32 = Sub %lane {2}\n%l{1}:b32 = And %s{1} 63\n%m{1}:b32 "
                                  "= Shuffle %v{0} %l{1}\n"
                                  "%c{1}:b32 = {3} %v{0} %m{1}\n%e{1}:bool = LtU %lane "
                                  "{2}\n%v{1}:b32 = Select %e{1} %v{0} %c{1}\n"
                                : "%l{1}:b32 = Xor %lane {2}\n%m{1}:b32 = Shuffle %v{0} "
                                  "%l{1}\n%v{1}:b32 = {3} %v{0} %m{1}\n";
    text += fmt::format(fmt::runtime(pattern), step, step + 1, distance, op);
    ++step;
  }
  const std::string body =
      body_of(recognise_scans(wave64(text + fmt::format("Store true %id %v{}", step))));
  if (body.find("Shuffle") != std::string::npos) return "shuffles";
  return body.find("Reduce") != std::string::npos ? "reduce"
         : body.find("Scan") != std::string::npos ? "scan"
                                                  : body;
}

TEST(RecogniseScans, CountsEachLaneOnce) {
  EXPECT_EQ(ladder("Add", {32, 1, 2, 4, 8, 16}, false), "reduce");
  EXPECT_EQ(ladder("MinS", {1, 3, 2, 7, 15, 16, 32}, false), "reduce");
  EXPECT_EQ(ladder("Add", {1, 2, 4, 8, 16, 32}, true), "scan");
  EXPECT_EQ(ladder("Add", {1, 3, 2, 7, 15, 16, 32}, false), "shuffles");
  EXPECT_EQ(ladder("Add", {1, 2, 4, 8, 16}, false), "shuffles");
  EXPECT_EQ(ladder("FAdd", {1, 2, 4, 8, 16, 32}, false), "shuffles");
}

TEST(NarrowBarriers, KeepsTheOrderOfWhatTheShaderWrites) {
  const auto is_narrowed = [](const std::string& read, bool buffers_alias) {
    ir::Function function = wave64("\n%x:b32 = Load true 0 " + read +
                                   "\nBarrier\nStore true %id %x space=storage bytes=4");
    narrow_barriers(function, buffers_alias);
    return body_of(function).find("Barrier shared-only") != std::string::npos;
  };
  EXPECT_TRUE(is_narrowed("space=storage slot=1 bytes=4", false));
  EXPECT_FALSE(is_narrowed("space=storage slot=1 bytes=4", true));
  EXPECT_FALSE(is_narrowed("space=storage bytes=4", false));
}

TEST(KeepLockStep, OrdersOnlyWhatMayCrossLanes) {
  const auto barriers_in = [](const std::string& accesses) -> std::string {
    const auto ordered = keep_lock_step_in_groups(test::parse_ir(
        "shader form=lane x=64 shared=1024\n%id:b32 = LocalId\n%own:b32 = Shl %id 2\n" + accesses));
    if (!ordered) return "stuck";
    return body_of(*ordered).find("Barrier") == std::string::npos ? "none" : "some";
  };
  const auto step = [](u32 lanes, u32 distance) {
    return "%m:bool = LtU %id " + std::to_string(lanes) + "\nIf %m\n%other:b32 = Add %own " +
           std::to_string(distance) +
           "\n%x:b32 = Load true %other space=shared bytes=4\nStore true %own %x space=shared "
           "bytes=4\nElse\nEndIf";
  };
  EXPECT_EQ(barriers_in("Store true %own 1 space=shared bytes=4\n%x:b32 = Load true %own "
                        "space=shared bytes=4\nStore true 0 %x"),
            "none");
  EXPECT_EQ(barriers_in("Store true %own 1 space=shared bytes=4\n%x:b32 = Load true 8 space=shared "
                        "bytes=4\nStore true 0 %x"),
            "some");
  EXPECT_EQ(barriers_in("Store true %own 1 space=shared bytes=4\n%x:b32 = Load true 256 "
                        "space=shared bytes=4\nStore true 0 %x"),
            "none");
  EXPECT_EQ(barriers_in(step(16, 64)), "none");
  EXPECT_EQ(barriers_in(step(17, 64)), "stuck");

  const auto halving = [](const std::string& source, const std::string& guard) {
    return "%any:b32 = " + source + "\n%n:b32 = And %any 31\n%m:bool = " + guard +
           "\nIf %m\n%far:b32 = Add %id %n\n%other:b32 = Shl %far 2"
           "\n%x:b32 = Load true %other space=shared bytes=4\nStore true %own %x space=shared "
           "bytes=4\nElse\nEndIf";
  };
  EXPECT_EQ(barriers_in(halving("UserData", "LtU %id %n")), "none");
  EXPECT_EQ(barriers_in(halving("UserData", "LeU %id %n")), "stuck");
  EXPECT_EQ(barriers_in(halving("BitReverse %id", "LtU %id %n")), "stuck");

  // The index is bounded by its test, and wraps in lane 0.
  EXPECT_EQ(
      barriers_in("Store true %own 1 space=shared bytes=4\n%left:b32 = Add %id 0xffffffff\n"
                  "%m:bool = LtU %left 8\nIf %m\n%at:b32 = Shl %left 2\n"
                  "%x:b32 = Load true %at space=shared bytes=4\nStore true 0 %x\nElse\nEndIf"),
      "some");

  const auto in_rows = [](u32 row_bytes) {
    return "%any:b32 = UserData\n%row:b32 = And %any 1\n%start:b32 = Mul %row " +
           std::to_string(row_bytes) +
           "\n%at:b32 = Add %own %start\nStore true %own 1 space=shared bytes=4"
           "\n%x:b32 = Load true %at space=shared bytes=4\nStore true 0 %x";
  };
  EXPECT_EQ(barriers_in(in_rows(256)), "none");
  EXPECT_EQ(barriers_in(in_rows(128)), "some");
}

}  // namespace
}  // namespace relane::passes
