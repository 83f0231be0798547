// Shaders that no job can give to lavapipe, or whose answer Vulkan leaves open, run on the
// simulator through the descriptors that the runner writes.
#include <gmock/gmock.h>

#include <bit>

#include "harness/glsl.hpp"
#include "runner/draw_job.hpp"
#include "runner/source_job.hpp"
#include "runner/usc_shader.hpp"

namespace relane::runner {
namespace {

using testing::ElementsAre;

constexpr std::string_view kCover = R"(
    #extension GL_ARB_gpu_shader_int64 : require
    void cover() {
      gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
    })";

class UscDriver : public testing::Test {
 protected:
  /// Maps the words, and gives their range.
  BufferRange map(const std::vector<u32>& words) {
    const Bytes bytes = std::as_bytes(std::span(words));
    next_address_ += 0x10000;
    job_.map(next_address_, {bytes.begin(), bytes.end()});
    return {next_address_, bytes.size()};
  }

  BufferRange bind_buffer(u32 binding, const std::vector<u32>& words) {
    source_.resources.push_back({{0, binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}, map(words)});
    return source_.resources.back().range;
  }

  /// Of two rows.
  void bind_image(u32 binding, const std::vector<u32>& texels) {
    const ImageView view{.extent = {static_cast<u32>(texels.size()) / 2, 2, 1},
                         .vk_format = VK_FORMAT_R32_UINT,
                         .vk_view_type = VK_IMAGE_VIEW_TYPE_2D};
    source_.resources.push_back(
        {{0, binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER},
         map(texels),
         SourceJob::Texture{{VK_IMAGE_TYPE_2D, VK_FORMAT_R32_UINT, view.extent}, view, 4},
         SamplerState{}});
  }

  void add_shader(Stage stage, const std::string& body) {
    const char* name = stage == Stage::Compute ? "comp" : stage == Stage::Vertex ? "vert" : "frag";
    source_.modules.push_back(test::compile_glsl(name, "#version 460\n" + body));
    job_.shaders.push_back({.program = {.stage = stage}});
  }

  std::vector<u32> words_after_run(BufferRange range, const usc::Options& options = {}) {
    job_.source = std::make_shared<SourceJob>(source_);
    const auto programs = run_on_usc_simulator(job_, {options});
    EXPECT_TRUE(programs) << describe(programs.error());
    std::vector<u32> words(range.size / 4);
    job_.memory.load(range.address, std::as_writable_bytes(std::span(words)));
    return words;
  }

  /// Of one triangle, in three columns and two rows.
  std::vector<u32> pixels_after_draw() {
    const BufferRange target = map(std::vector<u32>(6));
    DrawJob draw;
    draw.count = 3;
    draw.width = 3;
    draw.height = 2;
    draw.viewports = {{0, 0, 3, 2}};
    draw.targets = {{target.address, {isa::DataFormat::D32, isa::NumberFormat::Uint}}};
    job_.draw = std::make_shared<DrawJob>(draw);
    return words_after_run(target);
  }

  Job job_;
  SourceJob source_;

 private:
  u64 next_address_ = 0x1'0000'0000;
};

TEST_F(UscDriver, AnInputAttachmentIsReadAtTheFragmentsOwnPixel) {
  bind_image(0, {1, 2, 3, 4, 5, 6});
  add_shader(Stage::Vertex, std::string(kCover) + "void main() { cover(); }");
  add_shader(Stage::Pixel, R"(
      layout(input_attachment_index = 0, binding = 0) uniform usubpassInput before;
      layout(location = 0) out uint after;
      void main() { after = 10 * subpassLoad(before).x; })");
  EXPECT_THAT(pixels_after_draw(), ElementsAre(10, 20, 30, 40, 50, 60));
}

TEST_F(UscDriver, WideVaryingsTakeTwoComponentsEach) {
  add_shader(Stage::Vertex, std::string(kCover) + R"(
      layout(location = 0) out u64vec3 wide[2];
      layout(location = 4) out uint after;
      void main() {
        cover();
        wide = u64vec3[](u64vec3(1, 2ul << 32, 3), u64vec3(4, 5, 6ul << 32));
        after = 7;
      })");
  add_shader(Stage::Pixel, R"(
      #extension GL_ARB_gpu_shader_int64 : require
      layout(location = 0) flat in u64vec3 wide[2];
      layout(location = 4) flat in uint after;
      layout(location = 0) out uint colour;
      void main() {
        uint64_t own = wide[int(gl_FragCoord.y)][int(gl_FragCoord.x)];
        colour = uint(own) + 10 * uint(own >> 32) + 100 * after;
      })");
  EXPECT_THAT(pixels_after_draw(), ElementsAre(701, 720, 703, 704, 705, 760));
}

TEST_F(UscDriver, TheLastOfEightDistancesClips) {
  add_shader(Stage::Vertex, std::string(kCover) + R"(
      out float gl_ClipDistance[8];
      void main() {
        cover();
        for (int i = 0; i < 8; ++i) gl_ClipDistance[i] = (7.3 - i) - gl_Position.x;
      })");
  add_shader(Stage::Pixel, "layout(location = 0) out uint colour; void main() { colour = 1; }");
  EXPECT_THAT(pixels_after_draw(), ElementsAre(1, 1, 0, 1, 1, 0));
}

TEST_F(UscDriver, MinimaAndMaximaPassOverANan) {
  const BufferRange values = bind_buffer(0, {0x7fc00000, std::bit_cast<u32>(2.0F), 0, 0, 0});
  add_shader(Stage::Compute, R"(
      layout(binding = 0) buffer Values { float values[5]; };
      void main() {
        float nan = values[0], two = values[1];
        values = float[](min(nan, two), min(two, nan), max(nan, 2), max(two, nan), clamp(nan, 2, 3));
      })");
  EXPECT_THAT(words_after_run(values), testing::Each(std::bit_cast<u32>(2.0F)));
}

TEST_F(UscDriver, VotesWithoutAScopeSpanTheSubgroup) {
  const BufferRange results = bind_buffer(0, std::vector<u32>(6));
  add_shader(Stage::Compute, R"(
      #extension GL_ARB_shader_ballot : require
      #extension GL_ARB_gpu_shader_int64 : require
      layout(local_size_x = 4) in;
      layout(binding = 0) buffer Results { uint results[6]; };
      void main() {
        uint own = gl_LocalInvocationIndex + 5;
        uint[6] found = uint[](uint(anyInvocation(own == 7)), uint(allInvocations(own == 7)),
                               uint(allInvocationsEqual(own > 0)), readInvocationARB(own, 2),
                               readFirstInvocationARB(own), uint(ballotARB(own % 2 == 0)));
        if (own == 8) results = found;
      })");
  EXPECT_THAT(words_after_run(results), ElementsAre(1, 0, 1, 7, 5, 0b1010));
}

TEST_F(UscDriver, EachLanePicksFromArraysOfNoStatedSize) {
  const BufferRange results = bind_buffer(0, {0, 0, 0});
  for (u32 i = 1; i <= 3; ++i) bind_image(1, {0, 0, 0, i});
  for (u32 i = 1; i <= 3; ++i) bind_buffer(2, std::vector<u32>(i, 10 * i));
  add_shader(Stage::Compute, R"(
      #extension GL_EXT_nonuniform_qualifier : require
      layout(local_size_x = 3) in;
      layout(binding = 0) buffer Results { uint results[]; };
      layout(binding = 1) uniform usampler2D images[];
      layout(binding = 2) buffer Table { uint words[]; } tables[];
      void main() {
        uint own = gl_LocalInvocationIndex;
        results[own] = texelFetch(images[nonuniformEXT(2 - own)], ivec2(1), 0).x +
                       tables[nonuniformEXT(own)].words[1] + 100 * tables[own].words.length();
      })");
  EXPECT_THAT(words_after_run(results, {.robust_buffers = true}), ElementsAre(103, 222, 331));
}

TEST_F(UscDriver, APointerLeadsToAnother) {
  const BufferRange last = map({0, 0, 5});
  const BufferRange first = map({low_half(last.address), high_half(last.address), 7});
  source_.push_constants = {low_half(first.address), high_half(first.address)};
  add_shader(Stage::Compute, R"(
      #extension GL_EXT_buffer_reference : require
      layout(buffer_reference) buffer Node;
      layout(buffer_reference) buffer Node { Node next; uint value; };
      layout(push_constant) uniform Pushed { Node head; };
      void main() { head.next.value *= head.value; })");
  EXPECT_THAT(words_after_run(last), ElementsAre(0, 0, 35));
}

TEST_F(UscDriver, ABarrierDoesNotWaitForATaskThatHasEnded) {
  const BufferRange results = bind_buffer(0, {0, 0});
  add_shader(Stage::Compute, R"(
      layout(local_size_x = 128) in;
      layout(binding = 0) buffer Results { uint results[]; };
      shared uint passed[2];
      void main() {
        uint own = gl_LocalInvocationIndex;
        if (own >= 64) return;
        passed[own / 32] = 3 + own / 32;
        barrier();
        results[own / 32] = passed[1 - own / 32];
      })");
  EXPECT_THAT(words_after_run(results), ElementsAre(4, 3));
}

TEST_F(UscDriver, AStrayIndexStaysWithinItsOwnArray) {
  const BufferRange results = bind_buffer(0, {100, 0, 0});
  add_shader(Stage::Compute, R"(
      layout(local_size_x = 2) in;
      layout(binding = 0) buffer Results { uint far, results[]; };
      shared uint near[4], beside;
      void main() {
        uint own[100];
        own[0] = 1, beside = 20;
        own[far] = near[far / 25] = 9;
        results[gl_LocalInvocationIndex] = own[far - 100] + beside;
      })");
  EXPECT_THAT(words_after_run(results), ElementsAre(100, 21, 21));
}

TEST_F(UscDriver, WideAndFloatAtomicsLoseNoUpdate) {
  const BufferRange totals = bind_buffer(0, {0xffffffd0, 0, 0});
  add_shader(Stage::Compute, R"(
      #extension GL_ARB_gpu_shader_int64 : require
      #extension GL_EXT_shader_atomic_int64 : require
      #extension GL_EXT_shader_atomic_float : require
      layout(local_size_x = 70) in;
      layout(binding = 0) buffer Totals { uint64_t wide; float real; };
      void main() { atomicAdd(wide, 1ul), atomicAdd(real, 0.5); })");
  EXPECT_THAT(words_after_run(totals), ElementsAre(22, 1, std::bit_cast<u32>(35.0F)));
}

}  // namespace
}  // namespace relane::runner
