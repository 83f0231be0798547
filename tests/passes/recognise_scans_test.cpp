#include "passes/lanes/recognise_scans.hpp"

#include <fmt/format.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

constexpr std::string_view kButterflyRung = R"(
%from{next}:b32 = Xor %lane {distance}
%moved{next}:b32 = Shuffle %v{last} %from{next}
%v{next}:b32 = {op} %v{last} %moved{next}
)";
constexpr std::string_view kPrefixRung = R"(
%back{next}:b32 = Sub %lane {distance}
%from{next}:b32 = And %back{next} 63
%moved{next}:b32 = Shuffle %v{last} %from{next}
%both{next}:b32 = {op} %v{last} %moved{next}
%first{next}:bool = LtU %lane {distance}
%v{next}:b32 = Select %first{next} %v{last} %both{next}
)";

/// One `rung` for each of `distances`, which combines a lane's value with that of another lane.
ir::Function ladder(std::string_view rung, std::string_view op,
                    std::initializer_list<u32> distances) {
  std::string text = R"(shader x=64
%lane:b32 = LaneId
%v0:b32 = LocalId
)";
  u32 last = 0;
  for (const u32 distance : distances) {
    text += fmt::format(fmt::runtime(rung), fmt::arg("last", last), fmt::arg("next", last + 1),
                        fmt::arg("distance", distance), fmt::arg("op", op));
    ++last;
  }
  return parse_ir(text + fmt::format("Store true 0 %v{} space=storage bytes=4", last));
}

TEST(RecogniseScans, FindsASumInAnyOrder) {
  EXPECT_EQ(body_of(recognise_scans(ladder(kButterflyRung, "Add", {32, 1, 2, 4, 8, 16}))), R"(
%1:b32 = LocalId #0
%2:b32 = Reduce %1 op=Add
Store true 0 %2 space=storage bytes=4
)");
}

TEST(RecogniseScans, LetsAMinimumSeeALaneTwice) {
  EXPECT_EQ(body_of(recognise_scans(ladder(kButterflyRung, "MinS", {1, 3, 2, 7, 15, 16, 32}))), R"(
%1:b32 = LocalId #0
%2:b32 = Reduce %1 op=MinS
Store true 0 %2 space=storage bytes=4
)");
}

TEST(RecogniseScans, FindsAPrefixSum) {
  EXPECT_EQ(body_of(recognise_scans(ladder(kPrefixRung, "Add", {1, 2, 4, 8, 16, 32}))), R"(
%1:b32 = LocalId #0
%2:b32 = Scan %1 op=Add
Store true 0 %2 space=storage bytes=4
)");
}

TEST(RecogniseScans, LeavesOtherLaddersAlone) {
  const ir::Function counts_twice = ladder(kButterflyRung, "Add", {1, 3, 2, 7, 15, 16, 32});
  const ir::Function half_the_wave = ladder(kButterflyRung, "Add", {1, 2, 4, 8, 16});
  const ir::Function floats = ladder(kButterflyRung, "FAdd", {1, 2, 4, 8, 16, 32});
  for (const ir::Function& before : {counts_twice, half_the_wave, floats}) {
    EXPECT_EQ(body_of(recognise_scans(before)), body_of(before));
  }
}

}  // namespace
}  // namespace relane::passes
