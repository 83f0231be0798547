#include "passes/floats/relax_denormals.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(RelaxDenormals, DropsAFlushThatNoUserCouldSee) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%flushed:b32 = FlushDenormal %x
%whole:b32 = FloatToS %flushed
Store true 0 %whole space=storage bytes=4
)");
  Approximations none;
  ir::Function after = before;
  relax_denormals(after, Host{}, none);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = UserData #0
%2:b32 = FloatToS %1
Store true 0 %2 space=storage bytes=4
)");
  EXPECT_FALSE(after.header.denormals_by_hand);
}

TEST(RelaxDenormals, LetsAHostThatKeepsDenormalsDoSo) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%sum:b32 = FAdd %x %y keeps-denormals
Store true 0 %sum space=storage bytes=4
)");
  Approximations none;
  Host host;
  host.features.add(Feature::KeepsDenormals32);
  ir::Function after = before;
  relax_denormals(after, host, none);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = UserData #0
%2:b32 = UserData #1
%3:b32 = FAdd %1 %2
Store true 0 %3 space=storage bytes=4
)");
  EXPECT_EQ(after.header.denormals32, ir::HostDenormals::Kept);
}

TEST(RelaxDenormals, LeavesARequestThatTheHostMayNotMeet) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = UserData #1
%sum:b32 = FAdd %x %y keeps-denormals
Store true 0 %sum space=storage bytes=4
)");
  Approximations none;
  ir::Function after = before;
  relax_denormals(after, Host{}, none);
  EXPECT_EQ(body_of(after), body_of(before));
  EXPECT_TRUE(after.header.denormals_by_hand);
}

}  // namespace
}  // namespace relane::passes
