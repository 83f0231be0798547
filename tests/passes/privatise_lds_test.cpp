#include "passes/memory/privatise_lds.hpp"

#include <gmock/gmock.h>

#include "harness/ir_text.hpp"
#include "passes/memory/append_private_lds.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

ir::Function privatised(const std::string& body) {
  const ir::Function wave = parse_ir(R"(shader grouping=quad stage=fragment shared=1024
%lanes:bool = Launched
%lane:b32 = LaneId
%x:b32 = UserData #0
)" + body);
  return privatise_lds(wave, {.stage = isa::HardwareStage::Ps, .lds_bytes = 1024}).value();
}

TEST(PrivatiseLds, KeepsOnlyALanesOwnColumn) {
  const ir::Function after = privatised(R"(%own:b32 = Shl %lane 2
%next:b32 = Add %own 256
Store %lanes %own %x space=shared bytes=4
Store %lanes %next %x space=shared bytes=4
)");
  EXPECT_EQ(after.header.private_lds_bytes, 8);
  EXPECT_EQ(after.header.shared_bytes, 0);
  EXPECT_THAT(body_of(after), testing::ContainsRegex("Store %1 0 %. space=scratch.*\n"
                                                     "Store %1 4 %. space=scratch"));
  EXPECT_FALSE(after.uses(ir::Op::QuadRead));
}

TEST(PrivatiseLds, KeepsOnlyALanesOwnBlock) {
  const ir::Function after = privatised(R"(%own:b32 = Mul %lane 20
%index:b32 = And %x 12
%at:b32 = Add %own %index
Store %lanes %at %x space=shared bytes=4
)");
  EXPECT_EQ(after.header.private_lds_bytes, 16);
  EXPECT_FALSE(after.uses(ir::Op::QuadRead));
}

TEST(PrivatiseLds, CopiesWhatAQuadReachesWhereItsLanesMeet) {
  const ir::Function after = privatised(R"(%own:b32 = Shl %lane 2
%next:b32 = Add %own 4
Store %lanes %own %x space=shared bytes=4
Store %lanes %next %x space=shared bytes=4
)");
  EXPECT_EQ(after.header.private_lds_bytes, 20);
  EXPECT_TRUE(after.uses(ir::Op::QuadRead));
  EXPECT_EQ(after.events.size(), 8);
}

TEST(PrivatiseLds, LeavesGdsAlone) {
  EXPECT_FALSE(uses_lds(parse_ir("shader grouping=quad stage=fragment\nStore true 0 1 space=gds")));
}

TEST(AppendPrivateLds, PutsTheCopyAfterTheGuestsScratch) {
  const ir::Function after = append_private_lds(parse_ir(R"(shader scratch=12 private-lds=8
Store true 4 7 space=scratch buffer=1 bytes=4
Store true 16 8 space=scratch bytes=4
Store true 8 9 space=scratch bytes=4
)"));
  EXPECT_EQ(after.header.scratch_bytes, 24);
  EXPECT_EQ(body_of(after), R"(
Store true 20 7 space=scratch bytes=4
Store true 8 9 space=scratch bytes=4
)");
}

}  // namespace
}  // namespace relane::passes
