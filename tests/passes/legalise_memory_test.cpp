#include "passes/memory/legalise_memory.hpp"

#include "harness/ir_text.hpp"
#include "passes/memory/vulkan_memory.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(LegaliseMemory, PutsAMisalignedDwordTogetherFromTwo) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = Load true 5 space=push-constant bytes=4
Store true 16 %x space=storage bytes=4
)");
  EXPECT_EQ(body_of(legalise_memory(before, VulkanMemory({}, {}))), R"(
%1:b32 = Load true 4 space=push-constant bytes=4 align=4
%2:b32 = Load true 8 space=push-constant bytes=4 align=8
%3:b32 = ShrU %1 8
%4:b32 = Shl %2 24
%5:b32 = Or %3 %4
Store true 16 %5 space=storage bytes=4 align=16
)");
}

TEST(LegaliseMemory, LeavesALegalAccessAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32x4 = Load true 16 space=storage bytes=4 align=16
Store true 48 %x space=storage bytes=4 align=16
)");
  EXPECT_EQ(body_of(legalise_memory(before, VulkanMemory({}, {}))), body_of(before));
}

}  // namespace
}  // namespace relane::passes
