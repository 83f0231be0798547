#include "passes/floats/lower_denormals.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(LowerDenormals, FlushesASumByHand) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%sum:b32 = FAdd %x %y flushes
Store true 0 %sum space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_denormals(before, Host{}, {})), R"(
%1:b32 = UserData #0
%2:b32 = UserData #1
%3:b32 = FAdd %1 %2
%4:b32 = FlushDenormal %3
Store true 0 %4 space=storage bytes=4
)");
}

TEST(LowerDenormals, NegatesByTheSignBitToKeepADenormal) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%minus:b32 = FNeg %x keeps-denormals
Store true 0 %minus space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_denormals(before, Host{}, {})), R"(
%1:b32 = UserData #0
%2:b32 = Xor %1 0x80000000
Store true 0 %2 space=storage bytes=4
)");
}

TEST(LowerDenormals, LeavesWhatTheHostFlushesAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%sum:b32 = FAdd %x %y flushes host-flushes
Store true 0 %sum space=storage bytes=4
)");
  EXPECT_EQ(body_of(lower_denormals(before, Host{}, {})), body_of(before));
}

}  // namespace
}  // namespace relane::passes
