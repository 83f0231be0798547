#include "passes/memory/confine_memory.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(ConfineMemory, GuardsAnAddressThatMayBeOutOfRange) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64 scratch=16
%x:b32 = UserData #0
Store true %x 1 space=scratch bytes=4
)");
  EXPECT_EQ(body_of(confine_memory(before, Host{}, Layout{})), R"(
%1:b32 = UserData #0
%2:bool = LtU %1 16
Store %2 %1 1 space=scratch bytes=4
)");
}

TEST(ConfineMemory, GivesZeroPastTheEnd) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64 scratch=16
%x:b32 = UserData #0
%y:b32 = Load true %x space=scratch bytes=4
Store true 0 %y space=scratch bytes=4
)");
  EXPECT_EQ(body_of(confine_memory(before, Host{}, Layout{})), R"(
%1:b32 = UserData #0
%2:bool = LtU %1 16
%3:b32 = Load %2 %1 space=scratch bytes=4
%4:b32 = Select %2 %3 0
Store true 0 %4 space=scratch bytes=4
)");
}

TEST(ConfineMemory, LeavesAnAddressThatIsInRangeAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64 scratch=16
%x:b32 = UserData #0
%at:b32 = And %x 12
Store true %at 1 space=scratch bytes=4
)");
  EXPECT_EQ(body_of(confine_memory(before, Host{}, Layout{})), body_of(before));
}

}  // namespace
}  // namespace relane::passes
