#include "passes/lanes/drop_unseen_sides.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

/// Whether the stale flag is still worked out, if `use` reads the phi.
bool needs_stale_flag(std::string_view use) {
  const ir::Function lane = test::parse_ir(fmt::format(R"(shader form=lane x=64
%id:b32 = LocalId
%c:bool = LtU %id 9
%stale:bool = LtS %id 30
If %c
  %x:b32 = Load true %id space=storage bytes=4
  %fresh:bool = Eq %x 5
Else
EndIf
%p:bool = Phi %fresh %stale
%q:bool = {} %c %p
Store %q %id 1 space=storage bytes=4
)",
                                                       use));
  analysis::Truth truth(lane);
  return test::body_of(drop_unseen_sides(lane, truth)).find("LtS") != std::string::npos;
}

TEST(DropUnseenSides, DropsASideOnlyIfNothingSeesIt) {
  EXPECT_FALSE(needs_stale_flag("And"));
  EXPECT_TRUE(needs_stale_flag("Or"));
}

}  // namespace
}  // namespace relane::passes
