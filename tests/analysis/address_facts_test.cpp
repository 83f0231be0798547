#include <fmt/format.h>

#include "harness/ir_text.hpp"
#include "ir/known_bits/alignment.hpp"
#include "ir/known_bits/upper_bounds.hpp"

namespace relane::analysis {
namespace {

using test::parse_ir;

// The loop tests at its top, as ACO's do.
TEST(UpperBounds, HoldForACounterOnlyInsideTheArmThatTestsIt) {
  const ir::Function function = parse_ir(R"(shader form=lane x=64 shared=1024
Loop
  %i:b32 = LoopPhi 0 %next
  %done:bool = LeU 8 %i
  %more:bool = Not %done
  If %more
    %inside:b32 = Shl %i 2
    Store true %inside %i space=shared bytes=4
    %raised:b32 = Add %i 1
  Else
  EndIf
  %next:b32 = Phi %raised %i
  %outside:b32 = Shl %i 3
  Store true %outside %i space=shared bytes=4
EndLoop %more
)");
  const ir::ValueMap<u32> bounds = ir::find_upper_bounds(function);
  EXPECT_EQ(bounds[function[function.events[0]].args[1]], 28U);
  EXPECT_EQ(bounds[function[function.events[1]].args[1]], ~0U);
}

TEST(UpperBounds, HoldForAStrideThatHalvesButNotOneThatDoubles) {
  const auto bound_with = [](std::string_view shift) {
    const ir::Function function = parse_ir(fmt::format(R"(shader
Loop
  %n:b32 = LoopPhi 32 %next
  %next:b32 = {} %n 1
  Store true %n %n space=shared bytes=4
  %more:bool = Ne %next 0
EndLoop %more
)",
                                                       shift));
    return ir::find_upper_bounds(function)[function[function.events[0]].args[1]];
  };
  EXPECT_EQ(bound_with("ShrU"), 32U);
  EXPECT_EQ(bound_with("Shl"), ~0U);
}

TEST(Alignments, SurviveALoopOnlyAsFarAsItsIncrementKeepsThem) {
  ir::Builder b({});
  const ir::Value start = b.add(b.shl(b.op_imm(ir::Op::UserData, 0), 6), 4);
  b.begin_loop();
  const ir::Value pointer = b.loop_phi(start);
  const ir::Value trailing = b.loop_phi(start);
  b.set_next(pointer, b.add(pointer, 24));
  b.set_next(trailing, pointer);
  b.end_loop(b.below(pointer, 1000));
  const ir::ValueMap<ir::Alignment> known = ir::find_alignments(b.function());
  EXPECT_EQ(known[start], ir::Alignment::of(4, 6));
  EXPECT_EQ(known[pointer], ir::Alignment::of(4, 3));
  EXPECT_EQ(known[trailing], ir::Alignment::of(4, 3));
}

}  // namespace
}  // namespace relane::analysis
