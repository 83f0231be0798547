#include "passes/lanes/flatten_workgroup.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(FlattenWorkgroup, WorksIdsOutFromTheIndex) {
  const ir::Function before = parse_ir(R"(shader form=lane x=3 z=100
%z:b32 = LocalId #2
Store true 0 %z space=storage bytes=4
)");
  const ir::Function after = flatten_workgroup(before, Host{});
  EXPECT_EQ(body_of(after), R"(
%1:b32 = LocalIndex
%2:b32 = DivU %1 3
%3:b32 = RemU %2 100
Store true 0 %3 space=storage bytes=4
)");
  EXPECT_EQ(after.header.workgroup_size, (std::array<u32, 3>{300, 1, 1}));
}

TEST(FlattenWorkgroup, LeavesAGroupThatFitsAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=3 z=64
%z:b32 = LocalId #2
Store true 0 %z space=storage bytes=4
)");
  EXPECT_EQ(body_of(flatten_workgroup(before, Host{})), body_of(before));
}

}  // namespace
}  // namespace relane::passes
