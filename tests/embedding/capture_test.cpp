#include "relane/capture.hpp"

#include <gmock/gmock.h>

#include <cstring>

#include "embedding/scale_draw.hpp"
#include "embedding/scratch_folder.hpp"
#include "runner/job_file.hpp"
#include "runner/run.hpp"

namespace relane {
namespace {

using test::ScaleDraw;

class Capture : public test::ScratchFolder {
 protected:
  runner::Job read_back() const {
    auto job = runner::parse_job(as_text(runner::read_file(folder / "job.json")), folder);
    EXPECT_TRUE(job) << describe(job.error());
    return std::move(job).value();
  }
};

TEST_F(Capture, IsAJobThatRunsWithoutTheEmulator) {
  const ScaleDraw guest;
  ASSERT_TRUE(capture(folder, guest.shader(), guest.draw(), guest));
  runner::Job job = read_back();
  ASSERT_TRUE(runner::run_on_interpreter(job));
  EXPECT_EQ(load_le<float>(job.read(ScaleDraw::kOutput + 4 * 63, 4), 0), 3 * 63);
}

TEST_F(Capture, KeepsARefusedShaderItsRegistersAndAsMuchOfARangeAsIsMapped) {
  const ScaleDraw guest;
  const u32 code[] = {0xffffffff};
  const RegisterValue registers[] = {{Register::ComputePgmRsrc2, 0x86}, {Register{1}, 2}};
  Shader shader = ScaleDraw::shader_of(std::as_bytes(std::span(code)));
  shader.registers = registers;
  const BufferRange ranges[] = {{ScaleDraw::kTable, 1U << 30}};
  // The code lies within that range, as a game's may.
  const Draw draw{.code_address = ScaleDraw::kOutput};
  ASSERT_TRUE(capture(folder, shader, draw, guest, {.groups = {2, 3, 4}, .more_ranges = ranges}));

  const runner::Job job = read_back();
  EXPECT_THAT(job.groups, testing::ElementsAre(2, 3, 4));
  EXPECT_EQ(job.shaders.at(0).program.registers.at(0).value, 0x86U);
  EXPECT_EQ(load_le<float>(job.read(ScaleDraw::kInput + 4 * 63, 4), 0), 63);
  EXPECT_EQ(load_le<u32>(job.read(ScaleDraw::kOutput, 4), 0), 0xffffffff);
}

TEST_F(Capture, OfOneStageKeepsTheStageButIsNotRun) {
  const ScaleDraw guest;
  Shader shader = guest.shader();
  shader.stage = Stage::Vertex;
  ASSERT_TRUE(capture(folder, shader, guest.draw(), guest));
  runner::Job job = read_back();
  EXPECT_EQ(job.shaders.at(0).program.stage, Stage::Vertex);
  EXPECT_THAT(runner::run_on_interpreter(job).error().message, testing::HasSubstr("whole draw"));
}

TEST_F(Capture, OfAStageThatIsNotSupportedLoadsAsThatRefusal) {
  const ScaleDraw guest;
  Shader shader = guest.shader();
  shader.stage = Stage::Geometry;
  ASSERT_TRUE(capture(folder, shader, guest.draw(), guest));
  const auto job = runner::parse_job(as_text(runner::read_file(folder / "job.json")), folder);
  ASSERT_FALSE(job);
  EXPECT_EQ(job.error().message, analyse(shader).error().message);
}

/// Zeros from address 0 to `size`.
class Heap final : public GuestMemory {
 public:
  explicit Heap(u64 size) : size_(size) {}

  ReadStatus read(u64 address, std::span<std::byte> out) const noexcept override {
    if (address > size_ || out.size() > size_ - address) return ReadStatus::Unmapped;
    std::memset(out.data(), 0, out.size());
    bytes_read += out.size();
    return ReadStatus::Ok;
  }

  mutable u64 bytes_read = 0;

 private:
  u64 size_;
};

TEST_F(Capture, DoesNotCopyMemoryOnceForEachRangeThatCoversIt) {
  constexpr u32 kSize = 1U << 20;
  const Heap heap(kSize);
  std::vector<BufferRange> ranges{{~u64{15}, 32}};
  for (u64 i = 100; i-- > 0;) ranges.push_back({0x100 + 16 * i, i % 2 == 0 ? 8 : 0xffffffff});
  ASSERT_TRUE(capture(folder, ScaleDraw().shader(), {}, heap, {.more_ranges = ranges}));
  EXPECT_LT(heap.bytes_read, 3 * kSize);
  EXPECT_EQ(std::filesystem::file_size(folder / "100.bin"), 8U);
  EXPECT_EQ(std::filesystem::file_size(folder / "110.bin"), kSize - 0x110);
}

TEST_F(Capture, RefusesMoreMemoryThanAJobHolds) {
  const Heap heap(u64{1} << 40);
  std::vector<BufferRange> ranges;
  for (u64 i = 0; i < 5; ++i) ranges.push_back({i << 32, 0xffffffff});
  const auto captured = capture(folder, ScaleDraw().shader(), {}, heap, {.more_ranges = ranges});
  ASSERT_FALSE(captured);
  EXPECT_EQ(captured.error().kind, ErrorKind::LimitExceeded);
  EXPECT_FALSE(std::filesystem::exists(folder / "job.json"));
}

TEST_F(Capture, SaysWhereItCannotWrite) {
  const ScaleDraw guest;
  runner::write_file(folder / "file", std::string_view("in the way"));
  EXPECT_THAT(capture(folder / "file", guest.shader(), guest.draw(), guest).error().message,
              testing::HasSubstr("can't write"));
}

}  // namespace
}  // namespace relane
