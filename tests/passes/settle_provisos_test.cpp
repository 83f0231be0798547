#include "passes/host/settle_provisos.hpp"

#include <gmock/gmock.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

ir::Function needing_order() {
  return parse_ir("shader form=lane x=64\n%x:b32 = GroupId #0\n%y:b32 = Proviso %x #" +
                  std::to_string(static_cast<u32>(Approximation::UnorderedGroups)) +
                  "\nStore true 0 %y space=storage bytes=4\n");
}

TEST(SettleProvisos, RunsWorkgroupsInOrder) {
  Approximations none;
  const std::string after = body_of(settle_provisos(needing_order(), true, {}, none).value());
  EXPECT_THAT(after, testing::ContainsRegex("If %6\n *Loop\n *%7:b32 = LoopPhi"));
  EXPECT_THAT(after, testing::ContainsRegex("Store true 0 %7 .*\n *Barrier"));
}

TEST(SettleProvisos, LeavesThemAloneIfItMay) {
  auto allowed = Approximations::allowing(std::array{std::string("unordered-groups")}).value();
  EXPECT_EQ(body_of(settle_provisos(needing_order(), true, {}, allowed).value()), R"(
%1:b32 = GroupId #0
Store true 0 %1 space=storage bytes=4
)");
  EXPECT_THAT(allowed.names_of_made(), testing::ElementsAre("unordered-groups"));
}

TEST(SettleProvisos, NamesTheApproximationWhereThereIsNoExactWay) {
  Approximations none;
  EXPECT_EQ(settle_provisos(needing_order(), false, {}, none).error().approximation,
            "unordered-groups");
}

}  // namespace
}  // namespace relane::passes
