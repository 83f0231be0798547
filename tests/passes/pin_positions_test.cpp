#include "harness/ir_text.hpp"
#include "passes/floats/pin_multiply_adds.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(PinPositions, PinsWhatAPositionDependsOn) {
  const ir::Function before = parse_ir(R"(shader form=lane grouping=lane stage=vertex
%x:b32 = UserData
%scaled:b32 = FMad %x %x %x
%y:b32 = FNeg %scaled
StoreOutput true %y to=position
)");
  ir::Function after = before;
  pin_positions(after);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = UserData #0
%2:b32 = FMad %1 %1 %1 exact
%3:b32 = FNeg %2
StoreOutput true %3 to=position
)");
}

TEST(PinPositions, LeavesOtherOutputsAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane grouping=lane stage=vertex
%x:b32 = UserData
%scaled:b32 = FMad %x %x %x
StoreOutput true %x to=position
StoreOutput true %scaled to=location
)");
  ir::Function after = before;
  pin_positions(after);
  EXPECT_EQ(body_of(after), body_of(before));
}

}  // namespace
}  // namespace relane::passes
