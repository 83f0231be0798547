// Every field of a Shader survives each form that it is stored or passed in.
#include "embedding/shader_state.hpp"

#include <gmock/gmock.h>

#include "embedding/c_structs.hpp"
#include "embedding/cache_file.hpp"
#include "embedding/names.hpp"
#include "embedding/scale_draw.hpp"
#include "embedding/scratch_folder.hpp"
#include "relane/capture.hpp"
#include "runner/job_file.hpp"

namespace relane::embedding {
namespace {

constexpr u32 kTwoEndings[] = {0xbf810000, 0xbf810000};
constexpr u32 kUnusualUserData[] = {0x12345678, 0, 0xffffffff};
constexpr RegisterValue kUnusualRegisters[] = {{Register::ComputeTmpringSize, 0x1000},
                                               {Register::VgtMaxVtxIndx, 0xffffffff}};

/// No setting but perhaps the stage has its default, and no two numbers are equal.
Shader unusual_shader(Stage stage) {
  Shader shader{.arch = Arch::Gfx1030,
                .stage = stage,
                .wave_size = 32,
                .code = std::as_bytes(std::span(kTwoEndings)),
                .entry = 4,
                .registers = kUnusualRegisters,
                .user_sgpr_count = 5,
                .user_data = kUnusualUserData,
                .workgroup_size = {6, 7, 8},
                .lds_bytes = 512,
                .scratch_bytes = 48,
                .float_policy = FloatPolicy::Strict};
  shader.target_swizzles[1].channels = {2, 1, 0, 3};
  shader.target_swizzles[7].channels = {3, 2, 1, 0};
  return shader;
}

void expect_the_same_spans(const Shader& kept, const Shader& given) {
  EXPECT_EQ(as_text(kept.code), as_text(given.code));
  EXPECT_EQ(as_text(std::as_bytes(kept.registers)), as_text(std::as_bytes(given.registers)));
  EXPECT_EQ(as_text(std::as_bytes(kept.user_data)), as_text(std::as_bytes(given.user_data)));
}

void expect_the_same_shader(const Shader& kept, const Shader& given) {
  expect_the_same_spans(kept, given);
  for_each_setting([](const Setting& setting, const auto& one,
                      const auto& other) { EXPECT_EQ(one, other) << setting.job_key; },
                   kept, given);
}

TEST(ShaderState, TheseTestsChangeEverySetting) {
  const Shader unusual = unusual_shader(Stage::Pixel);
  const Shader defaults;
  for_each_setting([](const Setting& setting, const auto& one,
                      const auto& other) { EXPECT_NE(one, other) << setting.job_key; },
                   unusual, defaults);
}

TEST(ShaderState, SurvivesTheCacheFile) {
  const Shader given = unusual_shader(Stage::Pixel);
  const auto read =
      read_cache_file(write_cache_file({{1, {.shader = OwnedShader::copy_of(given)}}}));
  ASSERT_TRUE(read);
  expect_the_same_shader(read->shaders.at(1).shader.view(), given);
}

TEST(ShaderState, SurvivesTheCApi) {
  const Shader given = unusual_shader(Stage::Pixel);
  const relane_register registers[] = {{0x2e18, 0x1000}, {0xa100, 0xffffffff}};
  relane_shader c;
  relane_shader_init(&c, sizeof c);
  expect_the_same_shader(from_c(&c).value().shader, Shader{});

  c.code = kTwoEndings;
  c.code_size = sizeof kTwoEndings;
  c.registers = registers;
  c.register_count = std::size(registers);
  c.user_data = kUnusualUserData;
  c.user_data_count = std::size(kUnusualUserData);
  c.arch = RELANE_GFX1030;
  c.stage = RELANE_PIXEL;
  c.wave_size = 32;
  c.entry = 4;
  c.user_sgpr_count = 5;
  std::ranges::copy(given.workgroup_size, c.workgroup_size);
  c.lds_bytes = 512;
  c.scratch_bytes = 48;
  c.float_policy = RELANE_FLOATS_STRICT;
  std::ranges::copy(given.target_swizzles[1].channels, c.target_swizzles[1]);
  std::ranges::copy(given.target_swizzles[7].channels, c.target_swizzles[7]);
  expect_the_same_shader(from_c(&c).value().shader, given);
}

class JobRoundTrip : public test::ScratchFolder, public testing::WithParamInterface<Stage> {};

TEST_P(JobRoundTrip, KeepsAllThatTheStageHeeds) {
  using test::ScaleDraw;
  const Shader given = unusual_shader(GetParam());
  const BufferRange ranges[] = {{ScaleDraw::kInput, 256}};
  ASSERT_TRUE(capture(folder, given, {.user_data = given.user_data, .code_address = 0x12'3456'7800},
                      ScaleDraw(), {.groups = {2, 3, 4}, .more_ranges = ranges}));
  const auto job = runner::parse_job(as_text(runner::read_file(folder / "job.json")), folder);
  ASSERT_TRUE(job) << describe(job.error());

  const Shader kept = job->shaders.at(0).shader();
  const Shader defaults;
  expect_the_same_spans(kept, given);
  for_each_setting(
      [&](const Setting& setting, const auto& read, const auto& written, const auto& unset) {
        const bool heeded = !setting.stage || setting.stage == given.stage;
        EXPECT_EQ(read, heeded ? written : unset) << setting.job_key;
      },
      kept, given, defaults);
  EXPECT_EQ(job->shaders[0].code_address, 0x12'3456'7800U);
  EXPECT_EQ(load_le<float>(job->read(ScaleDraw::kInput + 4 * 63, 4), 0), 63);
  if (given.stage == Stage::Compute) {
    EXPECT_THAT(job->groups, testing::ElementsAre(2, 3, 4));
  }
}

INSTANTIATE_TEST_SUITE_P(Stages, JobRoundTrip,
                         testing::Values(Stage::Compute, Stage::Vertex, Stage::Pixel),
                         [](const auto& stage) { return std::string(name_of(stage.param)); });

// Stored job files spell these, so they may only be added to.
TEST(Names, AreThoseOfTheJobFormat) {
  const auto all = [](auto names) { return std::vector(names.begin(), names.end()); };
  using testing::ElementsAre;
  EXPECT_THAT(all(names_of<Arch>()),
              ElementsAre("gfx700", "gfx1013", "gfx1030", "ps4", "ps4pro", "ps5"));
  EXPECT_THAT(all(names_of<Stage>()),
              ElementsAre("compute", "vertex", "pixel", "geometry", "hull", "domain", "copy"));
  EXPECT_THAT(all(names_of<FloatPolicy>()), ElementsAre("default", "strict"));
  EXPECT_EQ(name_of(Stage{7}), "unknown");
}

}  // namespace
}  // namespace relane::embedding
