#pragma once

#include <algorithm>
#include <array>

#include "isa/descriptors/formats.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// Numbered as a T#'s TYPE field, which is 8 more than an instruction's `dim`.
enum class ImageType : u32 {
  Null = 0,
  D1 = 8,
  D2,
  D3,
  Cube,
  D1Array,
  D2Array,
  D2Msaa,
  D2MsaaArray,
};

/// How many coordinates place a texel within one layer or face.
constexpr u32 axis_count(ImageType type) {
  if (type == ImageType::D1 || type == ImageType::D1Array) return 1;
  return type == ImageType::D3 ? 3 : 2;
}

/// A cube's faces count as layers.
constexpr bool has_layers(ImageType type) {
  return type == ImageType::Cube || type == ImageType::D1Array || type == ImageType::D2Array ||
         type == ImageType::D2MsaaArray;
}

constexpr bool is_multisampled(ImageType type) { return type >= ImageType::D2Msaa; }

constexpr u32 kCubeFaces = 6;
/// What an FMASK holds for a texel whose samples each have their own colour, as a host's all do.
constexpr u32 kIdentityFmask = 0x76543210;

/// A T#, without its tiling and compression. Any eight dwords decode to one that is consistent:
/// counts are at least 1, and those that the type lacks are 1. Garbage has the type Null.
struct ImageDescriptor {
  u64 address = 0;
  ImageType type = ImageType::Null;
  Format format;
  Swizzle swizzle = kIdentitySwizzle;
  /// Width, height and depth of level 0, which may be above the levels in view.
  std::array<u32, 3> extent{1, 1, 1};
  u32 base_level = 0;
  u32 levels = 1;
  u32 base_layer = 0;
  u32 layers = 1;
  /// In the whole image. A T# without LAST_ARRAY does not say, so there it ends with the view.
  u32 total_layers = 1;
  u32 samples = 1;
  /// Of a 3D image: the slice that z counts from. Its depth then ends with the view.
  u32 first_slice = 0;
  /// In 256ths of a level, from level 0.
  u32 min_lod = 0;

  bool operator==(const ImageDescriptor&) const = default;

  std::array<u32, 3> level_extent(u32 level) const {
    return {std::max(extent[0] >> level, 1U), std::max(extent[1] >> level, 1U),
            std::max(extent[2] >> level, 1U)};
  }
};

/// The fields that every draw needs, without the cost of the rest.
constexpr u64 image_base(const std::array<u32, 8>& words, Arch arch) {
  const u64 units = join_halves(tsharp::BASE_ADDRESS.in(words), tsharp::BASE_ADDRESS_HI.in(words));
  return units << 8 & traits_of(arch).address_mask();
}
constexpr ImageType image_type(const std::array<u32, 8>& words) {
  const auto type = static_cast<ImageType>(tsharp::TYPE.in(words));
  return type >= ImageType::D1 ? type : ImageType::Null;
}
constexpr Swizzle image_swizzle(const std::array<u32, 8>& words) {
  return decode_swizzle(tsharp::DST_SEL.in(words));
}
Format image_format(const std::array<u32, 8>& words, Arch arch);
/// Whether the format is 32_FLOAT_CLAMP, which keeps a comparison's reference from 0 to 1.
constexpr bool clamps_reference(const std::array<u32, 8>& words, Arch arch) {
  constexpr u32 kFloatClamp = 140;
  return tsharp::FORMAT.on(arch).in(words) == kFloatClamp;
}

/// A T# of four dwords (`r128`) is one of eight that ends in zeroes.
ImageDescriptor decode_image(const std::array<u32, 8>& words, Arch arch);
std::array<u32, 8> encode_image(const ImageDescriptor& image, Arch arch);

}  // namespace relane::isa
