#include "passes/floats/pin_multiply_adds.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(PinMultiplyAdds, MakesEachOneExact) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%z:b32 = FMad %x %y %x
Store true 0 %z space=storage bytes=4
)");
  ir::Function after = before;
  pin_multiply_adds(after);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = UserData #0
%2:b32 = UserData #1
%3:b32 = FMad %1 %2 %1 exact
Store true 0 %3 space=storage bytes=4
)");
}

TEST(PinMultiplyAdds, LeavesOtherArithmeticAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%z:b32 = Fma %x %y %x
Store true 0 %z space=storage bytes=4
)");
  ir::Function after = before;
  pin_multiply_adds(after);
  EXPECT_EQ(body_of(after), body_of(before));
}

}  // namespace
}  // namespace relane::passes
