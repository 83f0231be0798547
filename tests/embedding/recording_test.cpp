#include "embedding/recording.hpp"

#include <gmock/gmock.h>

#include "embedding/scale_draw.hpp"

namespace relane::embedding {
namespace {

TEST(Recording, JoinsReadsThatTouchInWhateverOrderTheyCome) {
  constexpr u32 kBase = test::ScaleDraw::kInput;
  const test::ScaleDraw guest;
  RecordingMemory recording(&guest);
  const BufferRange reads[] = {{8, 4}, {12, 8}, {16, 8}, {12, 4}, {64, 4}, {0, 10}};
  for (const BufferRange& read : reads) {
    std::vector<std::byte> out(read.size);
    ASSERT_EQ(recording.read(kBase + read.address, out), ReadStatus::Ok);
  }
  std::vector<std::byte> expected(24);
  ASSERT_EQ(guest.read(kBase, expected), ReadStatus::Ok);

  const auto excerpts = recording.finish().value_or(std::vector<Excerpt>{});
  ASSERT_EQ(excerpts.size(), 2U);
  EXPECT_EQ(excerpts[0].address, kBase);
  EXPECT_EQ(excerpts[0].bytes, expected);
  EXPECT_EQ(excerpts[1].address, kBase + 64);
}

}  // namespace
}  // namespace relane::embedding
