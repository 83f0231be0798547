#include "isa/descriptors/image.hpp"

#include <bit>

namespace relane::isa {
namespace {

constexpr u32 kUnifiedFormatCount = 512;

u32 unified_format(Format format) {
  for (u32 unified = 1; unified < kUnifiedFormatCount; ++unified) {
    if (split_unified_format(unified) == format) return unified;
  }
  return 0;
}

void decode_levels(ImageDescriptor& image, u32 word) {
  const u32 last = bit_field(word, 16, 4);
  if (is_multisampled(image.type)) {
    image.samples = 1U << std::min(last, 4U);
    return;
  }
  const u32 smallest = static_cast<u32>(std::bit_width(std::ranges::max(image.extent))) - 1;
  image.base_level = std::min(bit_field(word, 12, 4), smallest);
  image.levels = std::clamp(last, image.base_level, smallest) - image.base_level + 1;
}

void decode_layers(ImageDescriptor& image, const std::array<u32, 8>& words, bool gfx10) {
  const u32 depth = bit_field(words[4], 0, 13);
  if (image.type == ImageType::D3) {
    // With ARRAY_PITCH set, DEPTH is the last slice of the first level in view.
    const bool sliced = gfx10 && test_bit(words[5], 0);
    image.extent[2] = (depth + 1) << (sliced ? bit_field(words[3], 12, 4) : 0);
    if (sliced) image.first_slice = bit_field(words[4], 16, 13);
    return;
  }
  const u32 unit = image.type == ImageType::Cube ? kCubeFaces : 1;
  const u32 last = gfx10 ? depth : bit_field(words[5], 13, 13);
  image.base_layer = gfx10 ? bit_field(words[4], 16, 13) : bit_field(words[5], 0, 13);
  if (has_layers(image.type)) {
    const u32 count = std::max(last, image.base_layer) - image.base_layer + 1;
    image.layers = std::max(count / unit, 1U) * unit;
  }
  image.total_layers = std::max(image.base_layer + image.layers, (depth + 1) * (gfx10 ? 1 : unit));
}

}  // namespace

Format image_format(const std::array<u32, 8>& words, bool gfx10) {
  constexpr u32 kFirstFmask = 44, kLastFmask = 56;
  if (gfx10) {
    // The MM_ twins of 8_UNORM, 8_UINT, 8_8_UNORM and 8_8_UINT differ only in their compression.
    constexpr u32 kFirstVideo = 265;
    constexpr std::array<u32, 4> kTwins{1, 5, 14, 18};
    const u32 unified = bit_field(words[1], 20, 9);
    const u32 video = unified - kFirstVideo;
    return split_unified_format(video < kTwins.size() ? kTwins[video] : unified);
  }
  const u32 data = bit_field(words[1], 20, 6);
  if (data >= kFirstFmask && data <= kLastFmask) return {DataFormat::Fmask, NumberFormat::Uint};
  return {static_cast<DataFormat>(data), static_cast<NumberFormat>(bit_field(words[1], 26, 4))};
}

ImageDescriptor decode_image(const std::array<u32, 8>& words, bool gfx10, u64 address_mask) {
  ImageDescriptor image{.address = image_base(words, address_mask),
                        .type = image_type(words),
                        .format = image_format(words, gfx10),
                        .swizzle = decode_swizzle(words[3]),
                        .min_lod = bit_field(words[1], 8, 12)};
  if (image.type == ImageType::Null || image.format.data == DataFormat::Invalid) return {};

  image.extent[0] = bit_field(join_halves(words[1], words[2]), gfx10 ? 30 : 32, 14) + 1;
  if (axis_count(image.type) > 1) image.extent[1] = bit_field(words[2], 14, 14) + 1;
  decode_layers(image, words, gfx10);
  decode_levels(image, words[3]);
  return image;
}

std::array<u32, 8> encode_image(const ImageDescriptor& image, bool gfx10) {
  if (image.type == ImageType::Null) return {};
  const u32 width = image.extent[0] - 1;
  const u32 last_layer = image.base_layer + image.layers - 1;
  const u32 last_level = is_multisampled(image.type)
                             ? static_cast<u32>(std::countr_zero(image.samples))
                             : image.base_level + image.levels - 1;

  std::array<u32, 8> words{};
  words[0] = low_half(image.address >> 8);
  words[1] = bit_field(image.address, 40, 8) | image.min_lod << 8;
  words[2] = (image.extent[1] - 1) << 14;
  words[3] = image.base_level << 12 | last_level << 16 | static_cast<u32>(image.type) << 28;
  for (u32 i = 0; i < 4; ++i) words[3] |= static_cast<u32>(image.swizzle[i]) << (3 * i);

  const bool volume = image.type == ImageType::D3;
  if (gfx10) {
    constexpr u32 kResourceLevel = 1U << 31;
    words[1] |= unified_format(image.format) << 20 | width << 30;
    words[2] |= width >> 2 | kResourceLevel;
    words[4] = volume ? image.extent[2] - 1 : last_layer | image.base_layer << 16;
    words[5] = last_level << 4;
    if (image.first_slice != 0) {
      words[4] = (image.level_extent(image.base_level)[2] - 1) | image.first_slice << 16;
      words[5] |= 1;
    }
  } else {
    const u32 slices = image.total_layers / (image.type == ImageType::Cube ? kCubeFaces : 1);
    words[1] |= static_cast<u32>(image.format.data) << 20;
    words[1] |= static_cast<u32>(image.format.number) << 26;
    words[2] |= width;
    words[4] = (std::max(volume ? image.extent[2] : slices, 1U) - 1) | width << 13;
    words[5] = image.base_layer | last_layer << 13;
  }
  return words;
}

}  // namespace relane::isa
