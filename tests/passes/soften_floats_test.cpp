#include "passes/floats/soften_floats.hpp"

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

constexpr const char* kAbsolute = R"(shader form=lane x=64
%x:b32 = UserData #0
%y:b32 = FAbs %x
Store true 0 %y space=storage bytes=4
)";

TEST(SoftenFloats, WorksOnBits) {
  EXPECT_EQ(body_of(soften_floats(parse_ir(kAbsolute), Softened::All)), R"(
%1:b32 = UserData #0
%2:b32 = And %1 0x7fffffff
Store true 0 %2 space=storage bytes=4
)");
}

TEST(SoftenFloats, LeavesAnF32ToAHostThatLacksOnlyF64) {
  EXPECT_EQ(body_of(soften_floats(parse_ir(kAbsolute), Softened::Doubles)),
            body_of(parse_ir(kAbsolute)));
}

}  // namespace
}  // namespace relane::passes
