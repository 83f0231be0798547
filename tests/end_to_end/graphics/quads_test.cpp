// A sample under a branch that whole quads take, but not the whole primitive.
#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"
#include "harness/device.hpp"
#include "runner/compile.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

constexpr u32 kLevels = 5;

/// The quads of the left half sample a 16 x 16 texture, whose level n holds n, at two texels to a
/// pixel. `operation` takes a bias of 2 in v7 or just the coordinates in v[8:9], and writes v20.
Scene sampling_scene(std::string_view operation) {
  Scene scene{.pixel = fmt::format(R"(
      s_mov_b64 s[20:21], exec
      s_wqm_b64 exec, exec
      v_mov_b32 v7, 2.0
      v_mul_f32 v8, 0x3e000000, v2
      v_mul_f32 v9, 0x3e000000, v3
      v_mov_b32 v20, -1.0
      v_cmp_gt_f32 vcc, 4.0, v2
      s_and_saveexec_b64 s[22:23], vcc
      s_cbranch_execz skip
      {}
      s_waitcnt 0
    skip:
      s_mov_b64 exec, s[20:21])",
                                   operation)};
  constexpr u32 kTexels = 0x100000;
  const std::vector<u32> descriptors{
      // A linear 2D T# of 32_FLOAT, then an S# that takes the nearest texel of the nearest level.
      kTexels >> 8,
      4 << 20 | 7 << 26,
      15 | 15 << 14,
      0xfac | (kLevels - 1) << 16 | 9U << 28,
      15 << 13,
      0,
      0,
      0,
      0,
      0xfff << 12,
      1 << 26,
      0};
  scene.job = {{"pixel", {{"user_data", descriptors}}},
               {"registers", {{"SPI_PS_INPUT_ENA", 0x302}}}};
  return scene;
}

runner::Job with_texture(const Scene& scene) {
  runner::Job job = scene.make_job().value();
  std::vector<float> texels;
  for (u32 level = 0; level < kLevels; ++level) {
    texels.insert(texels.end(), 256 >> 2 * level, static_cast<float>(level));
  }
  const Bytes bytes = std::as_bytes(std::span(texels));
  job.map(0x100000, {bytes.begin(), bytes.end()});
  return job;
}

Module pixel_module(const runner::Job& job, std::initializer_list<Feature> more) {
  Host host;
  for (const Feature feature : more) host.features.add(feature);
  return runner::compile_shader(job.shaders[1], job.memory, host, {}, {}).module;
}

bool has_execution_mode(const Module& module, u32 mode) {
  constexpr u32 kOpExecutionMode = 16;
  for (size_t at = 5; at < module.spirv.size(); at += module.spirv[at] >> 16) {
    if ((module.spirv[at] & 0xffff) == kOpExecutionMode && module.spirv[at + 2] == mode)
      return true;
  }
  return false;
}

constexpr const char* kSample = "image_sample v20, v[8:9], s[0:7], s[8:11] dmask:1";

TEST(Quads, TheLevelIsTheSameWithGradientsFromQuadOperations) {
  const std::pair<const char*, float> cases[] = {
      {kSample, 1}, {"image_sample_b v20, v[7:9], s[0:7], s[8:11] dmask:1", 3}};
  for (const auto& [operation, level] : cases) {
    for (const bool by_hand : {false, true}) {
      runner::Job job = with_texture(sampling_scene(operation));
      runner::RunOptions options;
      if (by_hand) options.compile.without = {Feature::QuadControl, Feature::QuadDerivatives};
      const auto ran = runner::run_on_vulkan(device(), job, options);
      ASSERT_TRUE(ran) << describe(ran.error());
      for (u32 at = 0; at < kSide * kSide; ++at) {
        ASSERT_EQ(load_le<float>(job.read(target_address(0) + 16 * u64{at}, 4), 0),
                  at % kSide < 4 ? level : -1)
            << operation << " at " << at << (by_hand ? ", by hand" : "");
      }
    }
  }
}

TEST(Quads, AModuleAsksForWhatItReliesOn) {
  constexpr u32 kSubgroupUniformControlFlow = 4421;
  constexpr u32 kQuadDerivatives = 5088;
  constexpr u32 kMaximallyReconverges = 6023;
  const runner::Job job = with_texture(sampling_scene(kSample));

  const Module plain = pixel_module(job, {});
  EXPECT_TRUE(plain.features.has(Feature::PixelSubgroups));
  EXPECT_FALSE(plain.features.has(Feature::QuadDerivatives) ||
               plain.features.has(Feature::QuadControl));
  EXPECT_TRUE(pixel_module(job, {Feature::QuadDerivatives}).features.has(Feature::QuadDerivatives));
  EXPECT_TRUE(
      has_execution_mode(pixel_module(job, {Feature::Reconvergence}), kSubgroupUniformControlFlow));

  const Module controlled = pixel_module(job, {Feature::QuadControl});
  EXPECT_TRUE(controlled.features.has(Feature::QuadControl));
  EXPECT_TRUE(has_execution_mode(controlled, kQuadDerivatives));
  EXPECT_TRUE(has_execution_mode(controlled, kMaximallyReconverges));
}

TEST(Quads, WhatTheHostCannotDoIsRefused) {
  const auto error = [](const char* operation, std::vector<Feature> without) {
    runner::Job job = with_texture(sampling_scene(operation));
    // Only with anisotropy does a query of the LOD go to the host.
    job.shaders[1].user_data[8] = 2 << 9;
    job.shaders[1].user_data[10] |= 3 << 20 | 3 << 22;
    const auto ran =
        runner::run_on_vulkan(device(), job, {.compile = {.without = std::move(without)}});
    return ran ? "no error" : ran.error().message;
  };
  EXPECT_THAT(error("image_get_lod v20, v[8:9], s[0:7], s[8:11] dmask:1",
                    {Feature::QuadControl, Feature::QuadDerivatives}),
              testing::HasSubstr("quad-control"));
  EXPECT_THAT(
      error(kSample, {Feature::QuadControl, Feature::QuadDerivatives, Feature::PixelSubgroups}),
      testing::HasSubstr("pixel-subgroups"));
}

TEST(Quads, ALoopMayCountOnItsWaveHavingAPixel) {
  // LLVM writes a plain jump as s_cbranch_execnz. The triangle leaves whole quads empty.
  Scene{.vertex = R"(v_and_b32 v1, 1, v0
                     v_lshrrev_b32 v2, 1, v0
                     v_cvt_f32_u32 v1, v1
                     v_cvt_f32_u32 v2, v2
                     v_mov_b32 v3, 1.0
                     v_mul_f32 v1, 0.4, v1
                     v_mul_f32 v2, 0.4, v2
                     exp pos0 v1, v2, v3, v3 done
                     s_endpgm)",
        .pixel = R"(v_mov_b32 v20, 0
                  again:
                    v_add_f32 v20, 1.0, v20
                    v_readfirstlane_b32 s4, v20
                    s_cmp_lt_u32 s4, 0x40400000
                    s_cbranch_scc1 again
                    s_cbranch_execz again
                    exp mrt0 v20, v20, v20, v20 done vm
                    s_endpgm)"}
      .expect([](u32 x, u32 y) { return x == 4 && y == 4 ? Pixel{3, 3, 3, 3} : kClear; });
}

}  // namespace
}  // namespace relane::test
