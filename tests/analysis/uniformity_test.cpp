#include "analysis/uniformity.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::analysis {
namespace {

using test::parse_ir;

TEST(Uniformity, IsTheNarrowestOfAValuesOperands) {
  const ir::Function function = parse_ir(R"(shader x=128
%group:b32 = GroupId
%wave:b32 = WaveId
%lane:b32 = LaneId
%of_wave:b32 = Add %group %wave
%of_lane:b32 = Add %of_wave %lane
%read:b32 = ReadLane %of_lane 0
Store true 0 %group space=storage bytes=4
Store true 0 %of_wave space=storage bytes=4
Store true 0 %of_lane space=storage bytes=4
Store true 0 %read space=storage bytes=4
)");
  const ir::ValueMap<Uniform> uniformity = find_uniformity(function);
  std::vector<Uniform> stored;
  for (const ir::Value store : function.events)
    stored.push_back(uniformity[function[store].args[2]]);
  EXPECT_EQ(stored,
            (std::vector{Uniform::InWorkgroup, Uniform::InWave, Uniform::No, Uniform::InWave}));
}

TEST(Uniformity, ABarrierIsDivergentIfTheBackEdgeMakesItsLoopSo) {
  const auto is_divergent = [](std::string_view increment) {
    return static_cast<bool>(find_divergent_barrier(parse_ir(fmt::format(R"(shader form=lane x=128
%increment:b32 = {}
Loop
  %i:b32 = LoopPhi 0 %next
  Barrier
  %more:bool = LtU %i 100
  %next:b32 = Add %i %increment
EndLoop %more
)",
                                                                         increment))));
  };
  EXPECT_FALSE(is_divergent("UserData"));
  EXPECT_TRUE(is_divergent("LocalId"));
}

}  // namespace
}  // namespace relane::analysis
