// What changes a variant key and what must not; and what is refused.
#include <gmock/gmock.h>

#include <random>

#include "harness/generation.hpp"
#include "relane/images.hpp"
#include "resources/descriptor_map.hpp"
#include "resources/image_keys.hpp"
#include "resources/images/image_job.hpp"
#include "runner/run.hpp"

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
    const auto words = isa::encode_image(image, Arch::Gfx700);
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

TEST(ImageKeys, DependOnlyOnTheirKeyedBits) {
  std::mt19937 random(1);
  const auto word = [&] { return static_cast<u32>(random()); };
  for (u32 round = 0; round < 20'000; ++round) {
    const Arch arch = round % 2 != 0 ? Arch::Ps4 : Arch::Gfx1030;
    const u32 some = word();
    const u32 uses = some & word();
    isa::ImageDescriptor image = plain_image();
    image.type = static_cast<isa::ImageType>(8 + word() % 8);
    const ImageWords mask = resources::keyed_image_bits(uses, arch);
    ImageWords words = isa::encode_image(image, arch);
    words[some % 8] ^= 1U << word() % 32;
    const u32 key = resources::image_key(words, uses, arch, {}).bits();
    for (size_t i = 0; i < words.size(); ++i) words[i] ^= word() & ~mask[i];
    ASSERT_EQ(resources::image_key(words, uses, arch, {}).bits(), key) << round;
  }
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

  EXPECT_THAT(resolution.descriptor_map().first(6),
              testing::ElementsAre(~0U, 0, 1, ~0U, 0, resources::kUnusableDescriptor));
  EXPECT_TRUE(module.features.has(Feature::DescriptorIndexing));
  const auto images = std::ranges::find(module.bindings, BindingKind::SampledImage, &Binding::kind);
  ASSERT_EQ(images->count, 16U);
  EXPECT_EQ(describe_image(resolution, *images, 1).address, kTexelsAddress + 0x900);
  EXPECT_EQ(describe_image(resolution, *images, 15).address, kTexelsAddress + 0x500);
}

TEST_F(TableMemory, TablesThatCannotBeListedNeedAHeap) {
  const std::string from_any_pointer =
      "v_readfirstlane_b32 s20, v1\ns_mov_b32 s21, 0\n"
      "s_xor_b32 s20, s20, s17\ns_load_dwordx8 s[0:7], s[20:21], 0\n";
  EXPECT_THAT(refusal(image_shader(from_any_pointer + kSample, Arch::Gfx700)),
              AllOf(HasSubstr("resolved with a heap"), HasSubstr("image_sample_lz")));
}

TEST_F(TableMemory, OnlyATableThatMayGoOnHasAFaultBuffer) {
  const auto can_fault = [&](const std::string& code, const Host& host = {}) {
    const Module module = module_of(image_shader(code, Arch::Gfx700), job.memory, host).value();
    return std::ranges::count(module.bindings, BindingKind::Faults, &Binding::kind) != 0;
  };
  set(0, plain_image());
  EXPECT_TRUE(can_fault(kFromPointer));
  EXPECT_FALSE(can_fault("s_and_b32 s16, s16, 1023\n" + kFromPointer));
  EXPECT_TRUE(can_fault("s_and_b32 s16, s16, 2047\n" + kFromPointer));
  EXPECT_FALSE(can_fault(kFromBuffer, {.max_table_entries = 128}));
  EXPECT_TRUE(can_fault(kFromBuffer, {.max_table_entries = 127}));
  const std::string load = "s_buffer_load_dwordx8 s[0:7], s[12:15], s20\n" + kSample;
  EXPECT_FALSE(can_fault("s_mul_i32 s20, s16, 96\ns_add_u32 s20, s20, 64\n" + load));
  EXPECT_TRUE(can_fault(kPick + "s_add_u32 s20, s20, 64\n" + load)) << "index -1 is entry 1";
}

TEST_F(TableMemory, AModuleListsWhatItsImageAccessesRelyOn) {
  const auto uses = [&](const std::string& code, Feature feature, bool offered) {
    Host host;
    offered ? host.features.add(feature) : host.features.remove(feature);
    return module_of(image_shader(code, Arch::Gfx700), job.memory, host)
        .value()
        .features.has(feature);
  };
  set(0, plain_image());
  const std::pair<std::string, Feature> cases[] = {
      {"image_load v[4:7], v[0:1], s[0:7] dmask:0xf" + kKeep, Feature::RobustImages},
      {"image_store v[4:7], v[0:1], s[0:7] dmask:0xf unorm", Feature::RobustImages},
      {"v_mov_b32 v0, 3\nimage_gather4_lz_o v[4:7], v[0:2], s[0:7], s[8:11] dmask:0x1" + kKeep,
       Feature::ImageGatherExtended},
      {kFromPointer, Feature::DynamicImageIndexing},
  };
  for (const auto& [code, feature] : cases) {
    EXPECT_TRUE(uses(code, feature, true)) << code;
    EXPECT_FALSE(uses(code, feature, false)) << code;
    EXPECT_FALSE(uses(kSample, feature, true)) << code;
  }
}

TEST_F(TableMemory, APs4TextureHasNoMemoryTypeInItsAddress) {
  for (const Arch arch : {Arch::Ps4, Arch::Gfx700}) {
    runner::GuestShader shader = image_shader(kSample, Arch::Gfx700);
    shader.program.arch = arch;
    shader.user_data[1] |= 0xc0;
    const Analysis analysis = analyse(shader.shader()).value();
    Resolution resolution(analysis, {});
    resolve({.user_data = shader.user_data}, job.memory, resolution);
    const Module module = emit(analysis, resolution.key()).value();
    const auto image =
        std::ranges::find(module.bindings, BindingKind::SampledImage, &Binding::kind);
    EXPECT_EQ(describe_image(resolution, *image, 0).address,
              arch == Arch::Ps4 ? kTexelsAddress : kTexelsAddress | u64{0xc0} << 40);
  }
}

TEST_F(TableMemory, AFieldThatIsNotFollowedIsRefusedByName) {
  constexpr u32 kRgba8 = 56;
  const struct {
    Arch arch;
    /// Of the user data, in which the S# follows the T#.
    u32 word;
    u32 flipped;
    std::string name;
  } cases[] = {
      {Arch::Gfx1030, 1, (kRgba8 ^ 131) << 20, "FORMAT is 131"},
      {Arch::Gfx1030, 1, (kRgba8 ^ 137) << 20, "FORMAT is 137"},
      {Arch::Gfx1030, 1, (kRgba8 ^ 292) << 20, "FORMAT is 292"},
      {Arch::Gfx1030, 5, 1U << 23, "CORNER_SAMPLES"},
      {Arch::Gfx1030, 5, 1U << 24, "LINKED_RESOURCE"},
      {Arch::Gfx1030, 5, 2, "ARRAY_PITCH"},
      {Arch::Gfx1030, 10, 1U << 31, "DERIV_ADJUST_EN"},
      {Arch::Gfx700, 1, 10U << 26, "NUM_FORMAT is 10"},
      {Arch::Gfx700, 1, 13U << 26, "NUM_FORMAT is 13"},
      {Arch::Gfx700, 1, 48U << 20, "DATA_FORMAT is 58"},
      {Arch::Gfx700, 2, 1U << 31, "INTERLACED"},
      {Arch::Gfx700, 8, 1U << 19, "MC_COORD_TRUNC"},
      {Arch::Gfx700, 8, 3U << 29, "FILTER_MODE"},
      {Arch::Gfx700, 10, 3U << 26, "MIP_FILTER"},
  };
  for (const auto& [arch, word, flipped, name] : cases) {
    const std::string dim = is_gfx10(arch) ? " dim:2D" : "";
    runner::GuestShader shader = image_shader(
        fmt::format("image_sample_d v[4:7], v[0:5], s[0:7], s[8:11] dmask:0xf{}{}", dim, kKeep),
        arch, plain_image(), {.linear_mag = true});
    shader.user_data[word] ^= flipped;
    EXPECT_THAT(refusal(shader), HasSubstr(name));
    runner::Job interpreted = job;
    interpreted.add_shader(shader);
    const Result<void> ran = runner::run_on_interpreter(interpreted);
    ASSERT_FALSE(ran) << name;
    EXPECT_THAT(ran.error().message, HasSubstr(name));
  }
}

TEST_F(TableMemory, ASwizzledImageWithABlackBorderIsViewedUnswizzled) {
  isa::ImageDescriptor bgra = plain_image();
  bgra.swizzle = isa::decode_swizzle(0b111'100'101'110);
  const runner::GuestShader shader = image_shader(
      kSample, Arch::Gfx700, bgra,
      {.address = {isa::AddressMode::Border}, .border = isa::BorderColour::OpaqueBlack});
  const Analysis analysis = analyse(shader.shader()).value();
  Resolution resolution(analysis, {});
  resolve({.user_data = shader.user_data}, job.memory, resolution);
  const Module module = emit(analysis, resolution.key()).value();
  const auto image = std::ranges::find(module.bindings, BindingKind::SampledImage, &Binding::kind);
  EXPECT_THAT(describe_image(resolution, *image, 0).vk_swizzle, testing::Each(0));
}

TEST_F(TableMemory, ADescriptorThatTheGpuOwnsNeedsAHeap) {
  struct GpuMemory : GuestMemory {
    ReadStatus read(u64, std::span<std::byte>) const noexcept override {
      return ReadStatus::GpuOwned;
    }
  };
  for (const std::string& code : {kFromPointer, "s_load_dwordx8 s[0:7], s[12:13], 0\n" + kSample}) {
    const Result<Module> module = module_of(image_shader(code, Arch::Gfx700), GpuMemory());
    ASSERT_FALSE(module);
    EXPECT_THAT(module.error().message, HasSubstr("resolved with a heap"));
  }
}

TEST_F(TableMemory, WhatHasNoMeaningIsRefusedWithItsInstructionAndAnApproximation) {
  const struct {
    std::string instruction;
    std::string why;
    std::string approximation;
    isa::ImageDescriptor image;
    isa::SamplerDescriptor sampler;
  } cases[] = {
      {"image_atomic_add v4, v[0:1], s[0:7] dmask:0x1 dim:2D", "size differs", "blank-images",
       plain_image(DataFormat::D8)},
      {"image_sample_lz v4, v[0:1], s[0:7], s[8:11] dmask:0x1 dim:2D",
       "custom border",
       "plain-samplers",
       plain_image(DataFormat::D10_10_10_2),
       {.address = {isa::AddressMode::Border}, .border = isa::BorderColour::FromTable}},
  };
  for (const auto& [instruction, why, approximation, image, sampler] : cases) {
    const auto shader = image_shader(instruction + kKeep, Arch::Gfx1030, image, sampler);
    EXPECT_THAT(refusal(shader),
                AllOf(HasSubstr(why), HasSubstr(instruction.substr(0, instruction.find(' ')))));
    EXPECT_EQ(module_of(shader, job.memory).error().approximation, approximation);
    const Analysis analysis = analyse(shader.shader()).value();
    const auto module = emit(analysis, key_of(analysis, shader.user_data, job.memory),
                             {.allowed_approximations = {kAllApproximations}});
    ASSERT_TRUE(module) << instruction;
    EXPECT_THAT(module->approximations, testing::Contains(approximation));
  }
}

}  // namespace
}  // namespace relane::test
