#include "passes/floats/lower_floats.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(LowerFloats, SaturatesANanOrAMinusZeroToZero) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = Saturate %x
Store true 0 %y space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_floats(before, Host{})), R"(
%1:b32 = UserData #0
%2:b32 = FMin %1 0x3f800000 exact
%3:bool = FLt 0 %1 exact
%4:b32 = Select %3 %2 0
Store true 0 %4 space=storage bytes=4
)");
  EXPECT_TRUE(has_floats_to_lower(before, Host{}));
}

TEST(LowerFloats, FlushesToAZeroOfTheSameSign) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = FlushDenormal %x
Store true 0 %y space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_floats(before, Host{})), R"(
%1:b32 = UserData #0
%2:b32 = And %1 0x80000000
%3:b32 = FAbs %1
%4:bool = FLt %3 0x800000 exact
%5:b32 = Select %4 %2 %1
Store true 0 %5 space=storage bytes=4
)");
}

TEST(LowerFloats, LeavesWhatTheHostGetsRightAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = Saturate %x
Store true 0 %y space=storage bytes=4
)");
  Host host;
  host.features.add(Feature::OrderedMinMax);
  EXPECT_EQ(body_of(lower_floats(before, host)), body_of(before));
  EXPECT_FALSE(has_floats_to_lower(before, host));
}

}  // namespace
}  // namespace relane::passes
