#include "isa/descriptors/image.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "isa/descriptors/linear_image.hpp"
#include "isa/descriptors/sampler.hpp"

namespace relane::isa {
namespace {

TEST(SamplerDescriptor, ReadsWhatRadvWrites) {
  // Linear; clamp, mirror, repeat; a greatest LOD of 4. For Bonaire, then Navi 21.
  for (const u32 filters : {0x6450'0000U, 0x2450'0000U}) {
    const SamplerDescriptor expected{
        .address = {AddressMode::Clamp, AddressMode::Mirror, AddressMode::Wrap},
        .linear_mag = true,
        .linear_min = true,
        .mip = MipFilter::Point,
        .max_lod = 4 * SamplerDescriptor::kLodOne};
    EXPECT_EQ(decode_sampler({0xa, 0x40'0000, filters, 0}), expected);
  }
}

TEST(SamplerDescriptor, AnyWordsSurviveARoundTrip) {
  std::mt19937 random(1);
  for (u32 trial = 0; trial < 2000; ++trial) {
    std::array<u32, 4> words{};
    std::ranges::generate(words, std::ref(random));
    const SamplerDescriptor sampler = decode_sampler(words);
    ASSERT_EQ(decode_sampler(encode_sampler(sampler)), sampler);
  }
}

TEST(ImageDescriptor, AnyWordsDecodeToAViewWithinItsImage) {
  std::mt19937 random(2);
  for (u32 trial = 0; trial < 4000; ++trial) {
    std::array<u32, 8> words{};
    std::ranges::generate(words, std::ref(random));
    const ImageDescriptor image =
        decode_image(words, trial % 2 != 0 ? Arch::Gfx1030 : Arch::Gfx700);
    ASSERT_GE(image.levels, 1U);
    ASSERT_GE(std::ranges::max(image.extent) >> (image.base_level + image.levels - 1), 1U);
    ASSERT_LE(image.base_layer + image.layers, image.total_layers);
    ASSERT_TRUE(image.type != ImageType::Cube || image.layers % kCubeFaces == 0);
  }
}

TEST(ImageDescriptor, SurvivesARoundTripInBothGenerations) {
  const ImageDescriptor cubes{.address = 0xabcd'1234'5600,
                              .type = ImageType::Cube,
                              .format = {DataFormat::Bc7, NumberFormat::Srgb},
                              .swizzle = decode_swizzle(0b001'100'101'110),
                              .extent = {1023, 1023, 1},
                              .base_level = 2,
                              .levels = 5,
                              .base_layer = 6,
                              .layers = 12,
                              .total_layers = 18,
                              .min_lod = 640};
  const ImageDescriptor volume{.type = ImageType::D3,
                               .format = {DataFormat::D10_11_11, NumberFormat::Float},
                               .extent = {16384, 3, 77}};
  const ImageDescriptor samples{.type = ImageType::D2Msaa,
                                .format = {DataFormat::D16, NumberFormat::Uint},
                                .extent = {5, 16384, 1},
                                .samples = 8};
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    for (const ImageDescriptor& image : {cubes, volume, samples, ImageDescriptor{}}) {
      EXPECT_EQ(decode_image(encode_image(image, arch), arch), image);
    }
  }
}

TEST(LinearImage, CompressedLevelsTakeWholeBlocks) {
  const ImageDescriptor image{.address = 0x1000,
                              .type = ImageType::D2Array,
                              .format = {DataFormat::Bc1},
                              .extent = {10, 5, 1},
                              .total_layers = 2};
  EXPECT_EQ(linear_level(image, 1).address, 0x1000 + 3 * 2 * 8 * 2);
  EXPECT_EQ(linear_level(image, 3).bytes, 8 * 2);
}

}  // namespace
}  // namespace relane::isa
