#include <gmock/gmock.h>

#include <filesystem>

#include "harness/device.hpp"
#include "relane/images.hpp"
#include "resources/images/image_job.hpp"
#include "runner/job_file.hpp"
#include "runner/png.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

using runner::ByteVector;

template <typename T>
ByteVector bytes_of(const std::vector<T>& items) {
  const auto bytes = std::as_bytes(std::span(items));
  return {bytes.begin(), bytes.end()};
}

std::array<runner::Job, 2> run_both_ways(const runner::Job& job,
                                         const runner::RunOptions& options = {}) {
  std::array jobs{job, job};
  const auto interpreted = runner::run_on_interpreter(jobs[0]);
  EXPECT_TRUE(interpreted) << describe(interpreted.error());
  const auto compiled = runner::run_on_vulkan(device(), jobs[1], options);
  EXPECT_TRUE(compiled) << describe(compiled.error());
  return jobs;
}

std::vector<float> results_of(const runner::Job& job, u32 count) {
  std::vector<float> values(count);
  job.memory.load(kTableAddress, std::as_writable_bytes(std::span(values)));
  return values;
}

// The guest steps 8 for each cube of an array and the host 6. Another recompiler once sampled the
// wrong layer in every cube but the first (shadPS4 pull request 4784).
TEST(CubeArray, TheThirdCubesLastFaceIsLayerSeventeen) {
  isa::ImageDescriptor cubes = plain_image(isa::DataFormat::D32_32_32_32, isa::NumberFormat::Float);
  cubes.type = isa::ImageType::Cube;
  cubes.layers = cubes.total_layers = 24;
  // Each texel holds its own centre and its layer.
  std::vector<std::array<float, 4>> texels;
  const auto centre = [](u32 index) { return (static_cast<float>(index % 8) + 0.5F) / 8; };
  for (u32 i = 0; i < 24 * 64; ++i)
    texels.push_back({centre(i), centre(i / 8), static_cast<float>(i >> 6), 1});

  runner::Job job;
  job.map(kTexelsAddress, bytes_of(texels));
  job.map(kTableAddress, ByteVector(4096));
  job.add_shader(image_shader(R"(
    v_cubesc_f32 v4, 0.5, 1.0, -2.0
    v_cubetc_f32 v5, 0.5, 1.0, -2.0
    v_cubeid_f32 v6, 0.5, 1.0, -2.0
    v_cubema_f32 v7, 0.5, 1.0, -2.0
    v_rcp_f32_e64 v7, |v7|
    v_madak_f32 v4, v4, v7, 0x3fc00000
    v_madak_f32 v5, v5, v7, 0x3fc00000
    v_add_f32 v6, 0x41800000, v6
    image_sample_lz v[8:11], v[4:6], s[0:7], s[8:11] dmask:0xf da
    s_waitcnt vmcnt(0)
    buffer_store_dwordx3 v[4:6], off, s[12:15], 0
    buffer_store_dwordx3 v[8:10], off, s[12:15], 0 offset:12)",
                              Arch::Gfx700, cubes, {.linear_mag = true, .linear_min = true}));
  for (const runner::Job& done : run_both_ways(job)) {
    EXPECT_THAT(results_of(done, 6),
                testing::ElementsAre(1.375F, 1.25F, 21.0F, 0.375F, 0.25F, 17.0F));
  }
}

/// A job whose texels are f32s, with `code` and then a store of v4 to v7.
runner::Job sampling_job(const std::string& code, Arch arch, const isa::ImageDescriptor& image,
                         const isa::SamplerDescriptor& sampler, const std::vector<float>& texels) {
  runner::Job job;
  job.map(kTexelsAddress, bytes_of(texels));
  job.map(kTableAddress, ByteVector(4096));
  job.add_shader(
      image_shader(code + "\ns_waitcnt vmcnt(0)\nbuffer_store_dwordx4 v[4:7], off, s[12:15], 0",
                   arch, image, sampler));
  return job;
}

isa::ImageDescriptor float_image(u32 width, u32 height, u32 levels = 1) {
  isa::ImageDescriptor image = plain_image(isa::DataFormat::D32, isa::NumberFormat::Float);
  image.extent = {width, height, 1};
  image.levels = levels;
  return image;
}

TEST(NullImage, ReadsZeroAndTakesNoWriteWhateverStandsInForIt) {
  const runner::Job job = sampling_job(
      "v_mov_b32 v8, 0\nv_mov_b32 v9, 0\nv_mov_b32 v10, 1.0\n"
      "image_store v10, v[8:9], s[0:7] dmask:1 unorm\n"
      "image_load v4, v[8:9], s[0:7] dmask:1 unorm\n"
      "image_sample_lz v5, v[8:9], s[0:7], s[8:11] dmask:8\n"
      "image_get_resinfo v[6:7], v8, s[0:7] dmask:3",
      Arch::Gfx700, {.address = kTexelsAddress}, {}, {5});
  for (const runner::Job& done : run_both_ways(job)) {
    EXPECT_THAT(results_of(done, 4), testing::Each(0));
    EXPECT_EQ(done.read(kTexelsAddress, 4), job.read(kTexelsAddress, 4));
  }
}

TEST(MissingFormat, IsFilteredByTheShader) {
  const runner::Job job = sampling_job(
      "v_mov_b32 v8, 0.375\nv_mov_b32 v9, 0.5\nimage_sample_lz v4, v[8:9], s[0:7], s[8:11] dmask:1",
      Arch::Gfx700, float_image(2, 1), {.linear_mag = true}, {10, 18});
  runner::RunOptions options;
  options.compile.missing_formats.fill(~u64{0});
  for (const runner::Job& done : run_both_ways(job, options)) EXPECT_EQ(results_of(done, 1)[0], 12);

  const Host host{.missing_formats = options.compile.missing_formats};
  const Analysis analysis = analyse(job.shaders[0].shader()).value();
  Resolution resolution(analysis, host);
  resolve({.user_data = job.shaders[0].user_data}, job.memory, resolution);
  const Module module = emit(analysis, resolution.key(), {.host = host}).value();
  const auto image = std::ranges::find(module.bindings, BindingKind::SampledImage, &Binding::kind);
  EXPECT_EQ(describe_image(resolution, *image, 0).vk_format, u32{VK_FORMAT_R32_UINT});
}

// The footprint is four texels by one, so four probes read the first level, where an isotropic
// filter would read the third. They lie 3/4 of a texel apart round x = 6, and read 5, 5, 6 and 7.
TEST(Anisotropy, TakesAnOffsetAtRunTime) {
  std::vector<float> texels(16 * 4 + 8 * 2 + 4, 100);
  for (u32 i = 0; i < 16 * 4; ++i) texels[i] = static_cast<float>(i % 16);
  runner::Job job = sampling_job(
      "v_mov_b32 v8, s16\nv_or_b32 v8, 2, v8\nv_mov_b32 v9, 0.25\nv_mov_b32 v10, 0\n"
      "v_mov_b32 v11, 0\nv_mov_b32 v12, 0.25\nv_mov_b32 v13, 0.265625\nv_mov_b32 v14, 0.375\n"
      "image_sample_d_o v4, v[8:15], s[0:7], s[8:11] dmask:1",
      Arch::Gfx700, float_image(16, 4, 3),
      {.mip = isa::MipFilter::Point, .anisotropy = 4, .max_lod = 999}, texels);
  ASSERT_TRUE(runner::run_on_vulkan(device(), job));
  EXPECT_EQ(results_of(job, 1)[0], 5.75F);
}

TEST(LeastLod, HoldsWhereTheShaderPicksTheLevel) {
  isa::ImageDescriptor image = float_image(2, 2, 2);
  image.min_lod = isa::SamplerDescriptor::kLodOne;
  const runner::Job job = sampling_job(
      "v_mov_b32 v8, 0.5\nv_mov_b32 v9, 0.5\nv_mov_b32 v10, 0\n"
      "image_gather4_l v[4:7], v[8:10], s[0:7], s[8:11] dmask:1",
      Arch::Gfx700, image, {.mip = isa::MipFilter::Point, .max_lod = 999}, {1, 2, 3, 4, 9});
  for (const runner::Job& done : run_both_ways(job))
    EXPECT_THAT(results_of(done, 4), testing::Each(9));
}

TEST(Residency, EveryTexelIsResident) {
  for (const char* flags : {"tfe", "tfe lwe"}) {
    const runner::Job job = sampling_job(
        std::string("v_mov_b32 v5, 1.0\nv_mov_b32 v6, 1.0\nv_mov_b32 v8, 0.75\nv_mov_b32 v9, 0\n"
                    "image_sample_lz v[4:5], v[8:9], s[0:7], s[8:11] dmask:1 dim:2D ") +
            flags,
        Arch::Gfx1030, float_image(2, 1), {}, {10, 18});
    for (const runner::Job& done : run_both_ways(job))
      EXPECT_THAT(results_of(done, 3), testing::ElementsAre(18, 0, 1)) << flags;
  }
}

TEST(AdjustSample, IsAPlainOneWithoutDerivAdjustEn) {
  // image_sample_lz v4, v[8:9], s[0:7], s[8:11] dmask:1 dim:2D, with bit 7 of its opcode set.
  runner::Job job =
      sampling_job("v_mov_b32 v8, 0.75\nv_mov_b32 v9, 0\n.long 0xf09c0109, 0x00400408",
                   Arch::Gfx1013, float_image(2, 1), {}, {10, 18});
  job.shaders[0].program.arch = Arch::Ps5;
  for (const runner::Job& done : run_both_ways(job)) EXPECT_EQ(results_of(done, 1)[0], 18);
}

TEST(CompressedImage, IsDecodedByTheHost) {
  // A BC1 block between red and blue, in which only texel (1, 0) takes the second colour.
  isa::ImageDescriptor image = plain_image(isa::DataFormat::Bc1);
  image.extent = {4, 4, 1};
  runner::Job job;
  job.map(kTexelsAddress, bytes_of(std::vector<u32>{0x001f'f800, 0b01'00}));
  job.map(kTableAddress, ByteVector(4096));
  job.add_shader(image_shader(R"(
    image_load v[4:7], v[0:1], s[0:7] dmask:0xf
    v_lshlrev_b32 v0, 4, v0
    s_waitcnt vmcnt(0)
    buffer_store_dwordx4 v[4:7], v0, s[12:15], 0 offen)",
                              Arch::Gfx700, image));
  ASSERT_TRUE(runner::run_on_vulkan(device(), job));
  EXPECT_THAT(results_of(job, 8), testing::ElementsAre(1, 0, 0, 1, 0, 0, 1, 1));
}

struct PngJob : testing::Test {
  PngJob() {
    std::filesystem::create_directories(folder);
    runner::write_file(folder / "in.png", runner::encode_png(bytes_of(pixels), {3, 1}));
    runner::write_file(folder / "broken.png", std::string_view("\x89PNG"));
    // Inverts red.
    runner::write_file(folder / "code.bin", assemble(R"(
      image_load v[4:7], v[0:1], s[0:7] dmask:0xf
      s_waitcnt vmcnt(0)
      v_sub_f32 v4, 1.0, v4
      image_store v[4:7], v[0:1], s[8:15] dmask:0xf unorm
      s_endpgm)",
                                                     Arch::Gfx700));
  }
  ~PngJob() override { std::filesystem::remove_all(folder); }

  Result<runner::Job> parse(const std::string& ranges) const {
    // Two images of 3 by 1: 8_8_8_8_unorm at 0x1000, and 16_16_16_16_float at 0x2000.
    return runner::parse_job(R"({"version": 1, "arch": "gfx700", "code": "code.bin",
      "user_data": [16, "0x00a00000", 2, "0x90000fac", 0, 0, 0, 0,
                    32, "0x1cc00000", 2, "0x90000fac", 0, 0, 0, 0],
      "memory": [)" + ranges + "]}",
                             folder);
  }

  const std::vector<u32> pixels{0xff00'00ff, 0x8040'2010, 0x00ff'ff00};
  const std::filesystem::path folder = std::filesystem::path(testing::TempDir()) / "relane-png-job";
};

TEST_F(PngJob, LoadsAndSaves) {
  const Result<runner::Job> job = parse(R"({"address": "0x1000", "file": "in.png"},
    {"address": "0x2000", "image": {"width": 3, "height": 1, "format": "16_16_16_16_float"},
     "save": "out.png"})");
  ASSERT_TRUE(job) << describe(job.error());
  for (const runner::Job& done : run_both_ways(*job)) {
    runner::OutputFiles files;
    done.write_saves(files);
    files.commit();
    runner::Picture picture;
    EXPECT_EQ(runner::decode_png(runner::read_file(folder / "out.png"), picture),
              bytes_of(std::vector<u32>{0xff00'0000, 0x8040'20ef, 0x00ff'ffff}));
    EXPECT_EQ(picture.width, 3U);
  }
}

TEST_F(PngJob, SaysWhatIsWrong) {
  const std::pair<std::string, std::string> cases[] = {
      {R"("file": "broken.png")", "memory[0].file: not a PNG"},
      {R"("size": 12, "save": "out.png")", "memory[0].save: a PNG needs"},
      {R"("file": "in.png", "image": {"width": 2, "height": 1})", "it holds 3 by 1"},
      {R"("image": {"width": 2, "height": 1, "format": "rgba8"})", "8_8_8_8_unorm"},
  };
  for (const auto& [fields, message] : cases) {
    const Result<runner::Job> job = parse(R"({"address": 4096, )" + fields + "}");
    ASSERT_FALSE(job) << fields;
    EXPECT_THAT(job.error().message, testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace relane::test
