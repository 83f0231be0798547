#include "passes/ordering/narrow_barriers.hpp"

#include <gmock/gmock.h>

#include "harness/ir_text.hpp"

namespace relane::passes {
namespace {

using test::body_of;
using test::parse_ir;

TEST(NarrowBarriers, NeedNotOrderABufferThatIsOnlyRead) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = Load true 0 space=storage buffer=1 bytes=4
Barrier
Store true 4 %x space=storage bytes=4
)");
  ir::Function after = before;
  narrow_barriers(after, /*buffers_alias=*/false);
  EXPECT_EQ(body_of(after), R"(
%1:b32 = Load true 0 space=storage buffer=1 bytes=4
Barrier shared-only
Store true 4 %1 space=storage bytes=4
)");
}

TEST(NarrowBarriers, TellsImagesFromBuffersButNotFromEachOther) {
  const std::string read = R"(shader form=lane x=64
%image:b32 = Image 0 1 0
%none:b32 = ImageOperands 0
%x:b32 = ImageLoad true %image 0 %none
Barrier
)";
  ir::Function to_buffer = parse_ir(read + "Store true 4 %x space=storage bytes=4\n");
  narrow_barriers(to_buffer, /*buffers_alias=*/false);
  EXPECT_THAT(body_of(to_buffer), testing::HasSubstr("Barrier shared-only"));

  ir::Function to_image =
      parse_ir(read + "%data:b32 = ImageOperands %x\nImageStore true %image 1 %data\n");
  narrow_barriers(to_image, /*buffers_alias=*/false);
  EXPECT_THAT(body_of(to_image), testing::HasSubstr("Barrier\n"));
}

TEST(NarrowBarriers, LeavesABarrierAfterAReadOfWhatIsWritten) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = Load true 0 space=storage bytes=4
Barrier
Store true 4 %x space=storage bytes=4
)");
  ir::Function after = before;
  narrow_barriers(after, /*buffers_alias=*/false);
  EXPECT_EQ(body_of(after), body_of(before));
}

TEST(NarrowBarriers, LeavesABarrierBetweenBuffersThatOverlap) {
  const ir::Function before = parse_ir(R"(shader form=lane x=64
%x:b32 = Load true 0 space=storage buffer=1 bytes=4
Barrier
Store true 4 %x space=storage bytes=4
)");
  ir::Function after = before;
  narrow_barriers(after, /*buffers_alias=*/true);
  EXPECT_EQ(body_of(after), body_of(before));
}

}  // namespace
}  // namespace relane::passes
