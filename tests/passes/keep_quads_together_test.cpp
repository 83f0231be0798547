#include "passes/lanes/keep_quads_together.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

/// Whose vote decides a branch round `operation` after the pass, or "unchanged".
std::string vote_round(std::string_view operation) {
  const ir::Function wave = test::parse_ir(fmt::format(R"(shader grouping=quad stage=fragment
%x:b32 = LoadInput location=0
%launched:bool = Launched
%low:bool = LtU %x 9
%m:bool = And %launched %low
%vote:bool = Any %m
If %vote
  %y:b32 = {}
  Store %m 0 %y space=storage bytes=4
Else
EndIf
)",
                                                       operation));
  analysis::Truth truth(wave);
  const auto result = keep_quads_together(wave, ir::find_live(wave), truth);
  if (!result) return "unchanged";
  return test::body_of(*result).find("QuadAny") != std::string::npos ? "quad" : "wave";
}

TEST(KeepQuadsTogether, LetsTheQuadVoteOnlyRoundADerivative) {
  EXPECT_EQ(vote_round("Derivative %x"), "quad");
  EXPECT_EQ(vote_round("Add %x 1"), "unchanged");
}

}  // namespace
}  // namespace relane::passes
