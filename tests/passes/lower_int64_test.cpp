#include "passes/host/lower_int64.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(LowerInt64, CarriesFromTheLowHalf) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%wide:b64 = Pack %x %y
%five:b64 = Pack 5 0
%sum:b64 = Add %wide %five
%high:b32 = High %sum
Store true 0 %high space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_int64(before)), R"(
%1:b32 = UserData #0
%2:b32 = UserData #1
%3:b32 = Add %1 5
%4:bool = LtU %3 %1
%5:b32 = Select %4 1 0
%6:b32 = Add %2 %5
Store true 0 %6 space=storage bytes=4
)");
}

TEST(LowerInt64, LeavesDoublesAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%wide:b64 = Pack %x %y
%square:b64 = FMul %wide %wide
%high:b32 = High %square
Store true 0 %high space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_int64(before)), body_of(before));
}

}  // namespace
}  // namespace relane::passes
