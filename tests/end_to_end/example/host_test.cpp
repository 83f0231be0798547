// examples/host against the reference interpreter.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cstring>

#include "embedding/scratch_folder.hpp"
#include "end_to_end/example/interpreted_console.hpp"
#include "harness/assemble.hpp"
#include "host/emulator.hpp"
#include "host/game.hpp"
#include "host/shader_words.hpp"
#include "interp/framebuffer.hpp"
#include "runner/draw_job.hpp"
#include "runner/failure.hpp"

namespace relane::test {
namespace {

constexpr u32 kScreenWidth = 160;
constexpr u32 kScreenHeight = 96;
constexpr u32 kScreenPixels = kScreenWidth * kScreenHeight;
constexpr u32 kComparedFrames = 3;

std::string example_file(const std::string& name) {
  const runner::ByteVector bytes = runner::read_file(tests_folder() / "../examples/host" / name);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

TEST(ExampleHost, WordsAreThoseOfTheSource) {
  using namespace example::shaders;
  const std::pair<std::string, std::span<const u32>> shaders[] = {
      {"swim", kSwim},          {"fetch", kFetch},
      {"sprite", kSprite},      {"kelp_local", kKelpLocal},
      {"kelp_hull", kKelpHull}, {"kelp_domain", kKelpDomain},
      {"paint", kPaint}};
  for (const auto& [name, words] : shaders) {
    const auto code = assemble(example_file("shaders/" + name + ".s"), Arch::Gfx700);
    std::vector<u32> wanted(code.size() / sizeof(u32));
    std::ranges::copy(code, std::as_writable_bytes(std::span(wanted)).begin());
    EXPECT_TRUE(std::ranges::equal(words, wanted))
        << fmt::format("{}.s gives {:#010x}", name, fmt::join(wanted, ", "));
  }
}

/// Guest memory after each frame.
const std::vector<runner::Job>& interpreted_frames() {
  static const std::vector<runner::Job> frames = [] {
    example::Ram ram;
    example::Game game(ram, kScreenWidth, kScreenHeight);
    InterpretedConsole console(ram);
    std::vector<runner::Job> made;
    while (made.size() < kComparedFrames) made.push_back(console.run(game.next_frame()));
    return made;
  }();
  return frames;
}

/// Copies each pixel that is within two steps of an 8-bit channel into `reference`.
void forgive_rounding(const runner::Job& job, runner::Job& reference) {
  const interp::Target screen = reference.draw->targets.at(0);
  const u64 size = isa::element_layout(screen.format.data).bytes;
  const auto channels = [&](Bytes pixel) {
    return std::bit_cast<std::array<float, 4>>(interp::decode_pixel(screen.format, pixel));
  };
  const auto are_close = [](float one, float other) { return std::abs(one - other) <= 2.0F / 255; };
  for (u64 at = 0; at < reference.draw->bytes_of(screen); at += size) {
    const Bytes got = job.memory.from(screen.address + at).first(size);
    const std::span<std::byte> wanted = reference.memory.from(screen.address + at).first(size);
    if (std::ranges::equal(channels(got), channels(wanted), are_close))
      std::ranges::copy(got, wanted.begin());
  }
}

/// Of all guest memory, with the screen allowed the rasteriser's tolerance.
u32 differing_dwords(const runner::Job& job, runner::Job reference) {
  forgive_rounding(job, reference);
  const std::byte* got = job.memory.from(example::Ram::kBase).data();
  const std::byte* wanted = reference.memory.from(example::Ram::kBase).data();
  u32 count = 0;
  for (u64 at = 0; at < example::Ram::kBytes; at += 4)
    count += std::memcmp(got + at, wanted + at, 4) != 0 ? 1 : 0;
  return count;
}

class ExampleEmulator : public ScratchFolder {
 protected:
  /// Boots from the test's cache file, compares each frame, and saves the cache.
  example::Statistics play(OnMiss on_miss) {
    const std::filesystem::path cache = folder / "shaders.cache";
    example::Gpu gpu;
    example::Ram ram;
    example::Game game(ram, kScreenWidth, kScreenHeight);
    example::Emulator emulator(gpu, ram, on_miss, runner::must(ShaderCache::load(cache)));
    for (u32 frame = 0; frame < kComparedFrames; ++frame) {
      emulator.run(game.next_frame());
      EXPECT_EQ(differing_dwords(job_of(ram), interpreted_frames()[frame]), 0U) << frame;
    }
    emulator.save_shaders(cache);
    return emulator.statistics();
  }
};

TEST(ExampleHost, FramesDifferFromOneAnother) {
  EXPECT_GT(differing_dwords(interpreted_frames()[0], interpreted_frames()[1]), kScreenPixels / 10);
}

TEST_F(ExampleEmulator, MatchesTheInterpreterAfterPageFaults) {
  const example::Statistics counts = play(OnMiss::Compile);
  EXPECT_EQ(counts.draws, 323 * kComparedFrames);
  EXPECT_EQ(counts.dispatches, kComparedFrames);
  EXPECT_EQ(counts.generic, 0U);
  EXPECT_EQ(counts.pipelines, 4U);
  EXPECT_GE(counts.pages_faulted_in, 30U);
  EXPECT_GE(counts.reruns, 1U);
}

TEST_F(ExampleEmulator, MatchesItWithGenericPipelines) {
  // Misses are compiled after the frame, so all of the first one is generic.
  EXPECT_GE(play(OnMiss::UseGeneric).generic, 324U);
}

TEST_F(ExampleEmulator, MissesNothingOnceItsCacheIsSaved) {
  play(OnMiss::Compile);
  EXPECT_EQ(play(OnMiss::UseGeneric).generic, 0U);
}

}  // namespace
}  // namespace relane::test
