#include "passes/ordering/converge_barriers.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

bool pairs_by_place(u32 threads, std::string_view after) {
  const ir::Function wave = test::parse_ir(fmt::format(R"(shader x={}
%id:b32 = LocalId
%m:bool = LtU %id 9
%vote:bool = Any %m
If %vote
  Barrier
Else
EndIf
{}
)",
                                                       threads, after));
  analysis::Truth truth(wave);
  return barriers_pair_by_place(wave, truth);
}

TEST(ConvergeBarriers, AWaveThatSkipsABarrierMayMeetNoOther) {
  EXPECT_TRUE(pairs_by_place(128, ""));
  EXPECT_FALSE(pairs_by_place(128, "Barrier"));
  EXPECT_TRUE(pairs_by_place(64, "Barrier"));
}

TEST(ConvergeBarriers, TurnsTheBranchRoundABarrierIntoPredicates) {
  const ir::Function lane = test::parse_ir(R"(shader form=lane x=64 shared=256
%id:b32 = LocalId
%m:bool = LtU %id 9
If %m
  %x:b32 = Load true 0 space=shared bytes=4
  WaveBarrier
  Store true %id %x space=shared bytes=4
Else
EndIf
)");
  EXPECT_EQ(test::body_of(converge_barriers(lane)), R"(
%1:b32 = LocalId #0
%2:bool = LtU %1 9
%3:b32 = Load %2 0 space=shared bytes=4
Barrier
Store %2 %1 %3 space=shared bytes=4
)");
}

}  // namespace
}  // namespace relane::passes
