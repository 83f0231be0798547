#include "passes/lanes/branch_by_lane.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

/// Whether the branch still goes by a vote, with `inside` in it and `after` after it.
bool keeps_vote(std::string_view inside, std::string_view after) {
  const ir::Function result = branch_by_lane(test::parse_ir(fmt::format(R"(shader x=64
%id:b32 = LocalId
%m:bool = LtU %id 9
%vote:bool = Any %m
If %vote
  Store %m %id 1 space=storage bytes=4
  {}
Else
EndIf
%scalar:b32 = Phi 1 0
{}
)",
                                                                        inside, after)));
  return test::body_of(result).find("Any") != std::string::npos;
}

TEST(BranchByLane, KeepsAVoteOnlyWhereLanesMeetOrSeeIt) {
  constexpr std::string_view kMeeting = "%x:b32 = Shuffle %id 3\nStore %m %id %x space=storage";
  EXPECT_FALSE(keeps_vote("", kMeeting));
  EXPECT_TRUE(keeps_vote(kMeeting, ""));
  EXPECT_TRUE(keeps_vote("", "%x:b32 = Shuffle %scalar 20\nStore %m %id %x space=storage"));
  EXPECT_TRUE(keeps_vote("", "Store true %id %scalar space=storage"));
}

}  // namespace
}  // namespace relane::passes
