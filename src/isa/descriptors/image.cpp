#include "isa/descriptors/image.hpp"

#include <bit>

namespace relane::isa {
namespace {

using ImageWords = std::array<u32, 8>;

void decode_levels(ImageDescriptor& image, const ImageWords& words) {
  const u32 last = tsharp::LAST_LEVEL.in(words);
  if (is_multisampled(image.type)) {
    image.samples = 1U << std::min(last, 4U);
    return;
  }
  const u32 smallest = static_cast<u32>(std::bit_width(std::ranges::max(image.extent))) - 1;
  image.base_level = std::min(tsharp::BASE_LEVEL.in(words), smallest);
  image.levels = std::clamp(last, image.base_level, smallest) - image.base_level + 1;
}

void decode_layers(ImageDescriptor& image, const ImageWords& words, Arch arch) {
  using namespace tsharp;
  const u32 depth = DEPTH.in(words);
  const u32 base = BASE_ARRAY.on(arch).in(words);
  if (image.type == ImageType::D3) {
    // With ARRAY_PITCH set, DEPTH is the last slice of the first level in view.
    const bool sliced = test_bit(ARRAY_PITCH.on(arch).in(words), 0);
    image.extent[2] = (depth + 1) << (sliced ? BASE_LEVEL.in(words) : 0);
    if (sliced) image.first_slice = base;
    return;
  }
  // Without LAST_ARRAY, DEPTH is the last layer in view. With it, DEPTH counts layers or cubes.
  const Bits& last_array = LAST_ARRAY.on(arch);
  const u32 unit = image.type == ImageType::Cube ? kCubeFaces : 1;
  const u32 last = last_array.exists() ? last_array.in(words) : depth;
  image.base_layer = base;
  if (has_layers(image.type)) {
    const u32 count = std::max(last, base) - base + 1;
    image.layers = std::max(count / unit, 1U) * unit;
  }
  image.total_layers =
      std::max(base + image.layers, (depth + 1) * (last_array.exists() ? unit : 1));
}

void encode_layers(const ImageDescriptor& image, ImageWords& words, Arch arch) {
  using namespace tsharp;
  const u32 last_layer = image.base_layer + image.layers - 1;
  const bool counts_layers = LAST_ARRAY.on(arch).exists();
  LAST_ARRAY.on(arch).set(words, last_layer);
  if (image.first_slice != 0 && ARRAY_PITCH.on(arch).exists()) {
    ARRAY_PITCH.on(arch).set(words, 1);
    DEPTH.set(words, image.level_extent(image.base_level)[2] - 1);
    BASE_ARRAY.on(arch).set(words, image.first_slice);
  } else if (image.type == ImageType::D3) {
    DEPTH.set(words, image.extent[2] - 1);
  } else {
    const u32 slices = image.total_layers / (image.type == ImageType::Cube ? kCubeFaces : 1);
    DEPTH.set(words, counts_layers ? std::max(slices, 1U) - 1 : last_layer);
    BASE_ARRAY.on(arch).set(words, image.base_layer);
  }
}

}  // namespace

Format image_format(const ImageWords& words, Arch arch) {
  constexpr u32 kFirstFmask = 44, kLastFmask = 56;
  if (const Bits& field = tsharp::FORMAT.on(arch); field.exists()) {
    // The MM_ twins of 8_UNORM, 8_UINT, 8_8_UNORM and 8_8_UINT differ only in their compression.
    constexpr u32 kFirstVideo = 265;
    constexpr std::array<u32, 4> kTwins{1, 5, 14, 18};
    const u32 unified = field.in(words);
    const u32 video = unified - kFirstVideo;
    return split_unified_format(video < kTwins.size() ? kTwins[video] : unified);
  }
  const u32 data = tsharp::DATA_FORMAT.on(arch).in(words);
  if (data >= kFirstFmask && data <= kLastFmask) return {DataFormat::Fmask, NumberFormat::Uint};
  return {static_cast<DataFormat>(data),
          static_cast<NumberFormat>(tsharp::NUM_FORMAT.on(arch).in(words))};
}

ImageDescriptor decode_image(const ImageWords& words, Arch arch) {
  using namespace tsharp;
  ImageDescriptor image{.address = image_base(words, arch),
                        .type = image_type(words),
                        .format = image_format(words, arch),
                        .swizzle = image_swizzle(words),
                        .min_lod = MIN_LOD.in(words)};
  if (image.type == ImageType::Null || image.format.data == DataFormat::Invalid) return {};

  const Bits& low_width = WIDTH_LO.on(arch);
  image.extent[0] = (WIDTH.on(arch).in(words) << low_width.width | low_width.in(words)) + 1;
  if (axis_count(image.type) > 1) image.extent[1] = HEIGHT.in(words) + 1;
  decode_layers(image, words, arch);
  decode_levels(image, words);
  return image;
}

ImageWords encode_image(const ImageDescriptor& image, Arch arch) {
  using namespace tsharp;
  if (image.type == ImageType::Null) return {};
  const u32 width = image.extent[0] - 1;
  const u32 last_level = is_multisampled(image.type)
                             ? static_cast<u32>(std::countr_zero(image.samples))
                             : image.base_level + image.levels - 1;
  ImageWords words{};
  BASE_ADDRESS.set(words, image.address >> 8);
  BASE_ADDRESS_HI.set(words, image.address >> 40);
  MIN_LOD.set(words, image.min_lod);
  if (FORMAT.on(arch).exists()) FORMAT.on(arch).set(words, unified_format(image.format));
  DATA_FORMAT.on(arch).set(words, image.format.data);
  NUM_FORMAT.on(arch).set(words, image.format.number);
  WIDTH_LO.on(arch).set(words, width);
  WIDTH.on(arch).set(words, width >> WIDTH_LO.on(arch).width);
  PITCH.on(arch).set(words, width);
  HEIGHT.set(words, image.extent[1] - 1);
  RESOURCE_LEVEL.on(arch).set(words, 1);
  DST_SEL.set(words, encode_swizzle(image.swizzle));
  BASE_LEVEL.set(words, image.base_level);
  LAST_LEVEL.set(words, last_level);
  MAX_MIP.on(arch).set(words, last_level);
  TYPE.set(words, image.type);
  encode_layers(image, words, arch);
  return words;
}

}  // namespace relane::isa
