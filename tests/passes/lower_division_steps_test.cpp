#include "harness/ir_text.hpp"
#include "passes/floats/lower_division.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(LowerDivisionSteps, RescalesIfTheExponentsAre96Apart) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%far:bool = DivRescales %x %y
Store %far 0 1 space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_division_steps(before)), R"(
%1:b32 = UserData #0
%2:b32 = UserData #1
%3:b32 = ExtractU %2 23 8
%4:b32 = ExtractU %1 23 8
%5:b32 = Sub %3 %4
%6:bool = LeS 96 %5
%7:b32 = Sub %4 %3
%8:bool = LeS 96 %7
%9:bool = Or %6 %8
Store %9 0 1 space=storage bytes=4
)");
}

TEST(LowerDivisionSteps, LeavesAWholeDivisionAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%q:b32 = FDivRounded %x %y
Store true 0 %q space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_division_steps(before)), body_of(before));
  EXPECT_FALSE(has_division_steps(before));
}

}  // namespace
}  // namespace relane::passes
