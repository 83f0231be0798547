// What a variant key holds about a T# or an S#: only what changes the code of the accesses that use
// it. A plainly sampled texture keeps its type and number class, and nothing of its format or size.
#pragma once

#include <bit>

#include "isa/image_descriptor.hpp"
#include "isa/sampler_descriptor.hpp"
#include "relane/resources.hpp"

namespace relane::resources {

/// The ways in which a shader uses a descriptor.
enum DescriptorUse : u32 {
  kUseFetch = 1 << 0,
  kUseWrite = 1 << 1,
  kUseMip = 1 << 2,
  kUseBits = 1 << 3,
  kUseCompare = 1 << 4,
  /// The shader may have to work out for itself which levels a sample reads.
  kUseLevels = 1 << 5,
  kUseUnnormalized = 1 << 6,
  kUseAtomic = 1 << 7,
  /// With an image that the shader has to convert, which only a point filter can serve.
  kUseWithBits = 1 << 8,
};

struct ImageKey {
  isa::ImageType type : 4 = isa::ImageType::Null;
  u32 data_format : 6 = 0;
  u32 number_format : 4 = 0;
  /// A component that the format lacks is selected as the constant that it reads as.
  u32 selects : 12 = 0;
  /// Exact for levels that are written; 1 for "several" where a sample must know; else 0.
  u32 last_level : 4 = 0;
  u32 cube_array : 1 = 0;
  /// The shader may write its texels, so it reads them through a storage image.
  u32 written : 1 = 0;

  u32 bits() const { return std::bit_cast<u32>(*this); }
  static ImageKey from_bits(u32 bits) { return std::bit_cast<ImageKey>(bits); }

  isa::Format format() const {
    return {static_cast<isa::DataFormat>(data_format),
            static_cast<isa::NumberFormat>(number_format)};
  }
  isa::Swizzle swizzle() const { return isa::decode_swizzle(selects); }
};

struct SamplerKey {
  u32 unnormalized : 1 = 0;
  u32 force_srgb : 1 = 0;
  /// A bit for each axis whose address mode Vulkan lacks.
  u32 odd_axes : 3 = 0;
  /// It never blends texels.
  u32 point : 1 = 0;
  u32 coloured_border : 1 = 0;
  u32 mip : 2 = 0;
  u32 anisotropic : 1 = 0;
  u32 cube_seams : 1 = 0;
  u32 unused : 21 = 0;

  u32 bits() const { return std::bit_cast<u32>(*this); }
  static SamplerKey from_bits(u32 bits) { return std::bit_cast<SamplerKey>(bits); }

  isa::MipFilter mip_filter() const { return static_cast<isa::MipFilter>(mip); }
};

/// `uses` are DescriptorUse bits.
ImageKey image_key(const ImageWords& words, u32 uses, bool gfx10, const Host& host);
SamplerKey sampler_key(const SamplerWords& words, u32 uses);

/// Whether the shader samples the image as integers and converts them itself.
bool is_sampled_as_bits(ImageKey key);

}  // namespace relane::resources
