// What changes a variant key and what must not; and what is refused.
#include <gmock/gmock.h>

#include "images/image_job.hpp"
#include "relane/images.hpp"

namespace relane::test {
namespace {

using isa::DataFormat;
using isa::NumberFormat;
using testing::HasSubstr;

const std::string kKeep = "\nbuffer_store_dwordx4 v[4:7], off, s[12:15], 0";
const std::string kSample = "image_sample_lz v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf" + kKeep;
const std::string kPick = "s_lshl_b32 s20, s16, 5\n";
const std::string kFromPointer = kPick + "s_load_dwordx8 s[0:7], s[12:13], s20\n" + kSample;
const std::string kFromBuffer = kPick + "s_buffer_load_dwordx8 s[0:7], s[12:15], s20\n" + kSample;

/// The table is 4 KiB of null T#s until `set` is called.
struct TableMemory : testing::Test {
  TableMemory() {
    job.map(kTexelsAddress, std::vector<std::byte>(0x1'0000));
    job.map(kTableAddress, std::vector<std::byte>(4096));
  }

  void set(u64 entry, const isa::ImageDescriptor& image) {
    const auto words = isa::encode_image(image, false);
    job.memory.store(kTableAddress + 32 * entry, std::as_bytes(std::span(words)));
  }

  VariantKey key(const runner::GuestShader& shader) const {
    return key_of(analyse(shader.shader()).value(), shader.user_data, job.memory);
  }

  std::string refusal(const runner::GuestShader& shader, const Host& host = {}) const {
    const Result<Module> module = module_of(shader, job.memory, host);
    return module ? "translated" : describe(module.error());
  }

  runner::Job job;
};

isa::ImageDescriptor moved(isa::ImageDescriptor image, u64 blocks) {
  image.address += 256 * blocks;
  return image;
}

TEST_F(TableMemory, OrdinaryTexturesShareTheDefaultKey) {
  isa::ImageDescriptor other = moved(plain_image(DataFormat::Bc7, NumberFormat::Srgb), 3);
  other.extent = {512, 64, 1};
  other.levels = 7;
  other.swizzle = isa::decode_swizzle(0b001'100'101'110);
  const isa::SamplerDescriptor fine{.linear_min = true, .anisotropy = 8, .max_lod = 999};

  const VariantKey first = key(image_shader(kSample, Arch::Gfx700));
  EXPECT_EQ(first, key(image_shader(kSample, Arch::Gfx700, other, fine)));
  EXPECT_NE(first, key(image_shader(kSample, Arch::Gfx700,
                                    plain_image(DataFormat::D8, NumberFormat::Uint))));
  EXPECT_NE(first, key(image_shader(kSample, Arch::Gfx700, other, {.unnormalized = true})));
  EXPECT_EQ(first.words[3],
            analyse(image_shader(kSample, Arch::Gfx700).shader())->default_key().words[3]);
}

TEST_F(TableMemory, NewContentsOfATableNeedNoNewModule) {
  const runner::GuestShader shader = image_shader(kFromPointer, Arch::Gfx700);
  set(0, plain_image());
  const VariantKey first = key(shader);
  set(0, {});
  for (u32 i = 1; i <= 16; ++i)
    set(u64{7} * i, moved(plain_image(DataFormat::D16, NumberFormat::Float), i));
  EXPECT_EQ(key(shader), first);
  set(3, plain_image());
  EXPECT_NE(key(shader), first) << "a seventeenth image needs a longer array";
}

TEST_F(TableMemory, TheMapLeadsToEachEntrysImage) {
  set(1, moved(plain_image(), 5));
  set(2, moved(plain_image(), 9));
  set(4, moved(plain_image(), 5));
  set(5, moved(plain_image(), 0x10'0000));  // Unmapped, as garbage past a table's end is.
  const runner::GuestShader shader = image_shader(kFromPointer, Arch::Gfx700);
  const Analysis analysis = analyse(shader.shader()).value();
  Resolution resolution(analysis, {});
  resolve({.user_data = shader.user_data}, job.memory, resolution);
  const Module module = emit(analysis, resolution.key()).value();

  EXPECT_THAT(resolution.descriptor_map().first(6), testing::ElementsAre(~0U, 0, 1, ~0U, 0, ~0U));
  EXPECT_TRUE(module.features.has(Feature::DescriptorIndexing));
  const auto images = std::ranges::find(module.bindings, BindingKind::SampledImage, &Binding::kind);
  ASSERT_EQ(images->count, 16U);
  EXPECT_EQ(describe_image(resolution, *images, 1).address, kTexelsAddress + 0x900);
  EXPECT_EQ(describe_image(resolution, *images, 15).address, kTexelsAddress + 0x500);
}

TEST_F(TableMemory, TablesThatCannotBeListedAreRefused) {
  set(0, plain_image());
  EXPECT_THAT(refusal(image_shader(kFromBuffer, Arch::Gfx700), {.max_table_entries = 127}),
              HasSubstr("max_table_entries"));
  EXPECT_EQ(refusal(image_shader(kFromBuffer, Arch::Gfx700), {.max_table_entries = 128}),
            "translated");

  const std::string from_any_pointer =
      "v_readfirstlane_b32 s20, v1\ns_mov_b32 s21, 0\n"
      "s_xor_b32 s20, s20, s17\ns_load_dwordx8 s[0:7], s[20:21], 0\n";
  EXPECT_THAT(refusal(image_shader(from_any_pointer + kSample, Arch::Gfx700)),
              AllOf(HasSubstr("at most one index"), HasSubstr("image_sample_lz")));

  for (u32 i = 1; i < 9; ++i) {
    isa::ImageDescriptor image =
        plain_image(DataFormat::D8, i % 2 ? NumberFormat::Uint : NumberFormat::Sint);
    image.type = static_cast<isa::ImageType>(8 + i / 2);
    set(i, image);
  }
  EXPECT_THAT(refusal(image_shader(kFromPointer, Arch::Gfx700)), HasSubstr("8 kinds"));
}

TEST_F(TableMemory, ADescriptorThatTheGpuOwnsIsRefused) {
  struct GpuMemory : GuestMemory {
    ReadStatus read(u64, std::span<std::byte>) const noexcept override {
      return ReadStatus::GpuOwned;
    }
  };
  for (const std::string& code : {kFromPointer, "s_load_dwordx8 s[0:7], s[12:13], 0\n" + kSample}) {
    const Result<Module> module = module_of(image_shader(code, Arch::Gfx700), GpuMemory());
    ASSERT_FALSE(module);
    EXPECT_THAT(module.error().message, HasSubstr("the GPU owns"));
  }
}

TEST_F(TableMemory, WhatVulkanCannotExpressIsRefusedWithItsInstruction) {
  isa::ImageDescriptor cube = plain_image();
  cube.type = isa::ImageType::Cube;
  cube.layers = cube.total_layers = 6;
  const struct {
    std::string instruction;
    std::string why;
    isa::ImageDescriptor image = plain_image();
    isa::SamplerDescriptor sampler;
  } cases[] = {
      {"image_bvh_intersect_ray v[4:7], v[0:10], s[0:3]", "ray intersection"},
      {"image_load v[4:5], v[0:1], s[0:7] dmask:0x1 dim:2D tfe", "residency"},
      {"image_atomic_add v4, v[0:1], s[0:7] dmask:0x1 dim:2D", "size differs",
       plain_image(DataFormat::D8)},
      {"image_sample_c_lz v4, v[0:2], s[0:7], s[8:11] dmask:0x1 dim:2D", "compared with"},
      {"image_sample_lz_o v4, v[0:3], s[0:7], s[8:11] dmask:0x1 dim:CUBE", "texel offset", cube},
      {"image_sample_lz v4, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:2D",
       "half-border",
       plain_image(),
       {.address = {isa::AddressMode::Wrap, isa::AddressMode::HalfBorder}}},
      {"image_sample_lz v4, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:2D",
       "point filter",
       plain_image(DataFormat::D10_10_10_2),
       {.linear_mag = true}},
  };
  for (const auto& [instruction, why, image, sampler] : cases) {
    EXPECT_THAT(refusal(image_shader(instruction + kKeep, Arch::Gfx1030, image, sampler)),
                AllOf(HasSubstr(why), HasSubstr(instruction.substr(0, instruction.find(' ')))));
  }
}

}  // namespace
}  // namespace relane::test
