#include "passes/floats/lower_division.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(LowerDivision, RefinesAReciprocalOnce) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%r:b32 = RcpTight %x
Store true 0 %r space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_division(before, Host{})), R"(
%1:b32 = UserData #0
%2:b32 = FDiv 0x3f800000 %1 exact
%3:b32 = FNeg %1
%4:b32 = Fma %2 %3 0x3f800000 exact
%5:b32 = Fma %2 %4 %2 exact
%6:bool = IsNan %5
%7:b32 = Select %6 %2 %5
Store true 0 %7 space=storage bytes=4
)");
}

TEST(LowerDivision, UsesTheHostsDivisionIfThatIsExact) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%q:b32 = FDivRounded %x %y
Store true 0 %q space=storage bytes=4
)");
  Host host;
  host.features.add(Feature::ExactDivide);
  EXPECT_EQ(body_of(lower_division(before, host)), R"(
%1:b32 = UserData #0
%2:b32 = UserData #1
%3:b32 = FDiv %1 %2 exact
Store true 0 %3 space=storage bytes=4
)");
}

TEST(LowerDivision, LeavesAnApproximateDivisionAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%q:b32 = FDiv %x %y
Store true 0 %q space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_division(before, Host{})), body_of(before));
  EXPECT_FALSE(has_exact_division(before));
}

}  // namespace
}  // namespace relane::passes
