#include "passes/host/give_explicit_gradients.hpp"
#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(GiveExplicitGradients, TakesThemFromTheQuadInADivergentBranch) {
  const ir::Function before = parse_ir(R"(shader form=lane grouping=quad stage=fragment
%u:b32 = System value=frag-x
%taken:bool = FrontFacing
If %taken
  %image:b32 = Image 0 1 0 dim=1d
  %texture:b32 = Texture %image 1 1 0
  %operands:b32 = ImageOperands 0 0 0 0
  %texel:b32x4 = ImageQuadSample true %texture %u %operands lod=implicit
  %red:b32 = Component %texel #0
  StoreOutput true %red
Else
EndIf
)");
  EXPECT_EQ(body_of(give_explicit_gradients(before, Host{})), R"(
%1:b32 = System value=frag-x
%2:bool = FrontFacing
If %2
  %3:b32 = Image 0 1 0 dim=1d texel=float
  %4:b32 = Texture %3 1 1 0
  %5:b32 = QuadRead %1 #1
  %6:b32 = QuadRead %1 #0
  %7:b32 = FSub %5 %6
  %8:b32 = QuadRead %1 #2
  %9:b32 = FSub %8 %6
  %10:b32 = ImageOperands 0 0 %7 %9
  %11:b32x4 = ImageSample true %4 %1 %10 lod=gradients
  %12:b32 = Component %11 #0
  StoreOutput true %12 to=location
Else
EndIf
)");
}

TEST(GiveExplicitGradients, LeavesAUniformBranchAlone) {
  const ir::Function before = parse_ir(R"(shader form=lane grouping=quad stage=fragment
%u:b32 = System value=frag-x
%n:b32 = UserData
%taken:bool = LtU 9 %n
If %taken
  %image:b32 = Image 0 1 0 dim=1d
  %texture:b32 = Texture %image 1 1 0
  %operands:b32 = ImageOperands 0 0 0 0
  %texel:b32x4 = ImageQuadSample true %texture %u %operands lod=implicit
  %red:b32 = Component %texel #0
  StoreOutput true %red
Else
EndIf
)");
  const ir::Function after = give_explicit_gradients(before, Host{});
  EXPECT_EQ(body_of(after), body_of(before));
  EXPECT_FALSE(after.header.pixel.needs_quad_derivatives);
}

}  // namespace
}  // namespace relane::passes
