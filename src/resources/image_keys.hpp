// What a variant key holds about a T# or an S#: only what changes the code of the accesses that use
// it. A plainly sampled texture keeps its type and number class, and nothing of its format or size.
#pragma once

#include <bit>

#include "isa/descriptors/image.hpp"
#include "isa/descriptors/refused_fields.hpp"
#include "isa/descriptors/sampler.hpp"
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
  kUseSample = 1 << 10,

  // The rest follow from the descriptors that this one is paired with in a draw.
  /// An image that the shader has to convert, which the host can read only with a point filter.
  kUseWithBits = 1 << 11,
  kUseWithLayers = 1 << 12,
  kUseWithVolume = 1 << 13,
  /// An opaque black or custom border, which Vulkan defines only for a view with no swizzle.
  kUseWithBorder = 1 << 14,
  kUseWithForcedSrgb = 1 << 15,
};

constexpr u32 use_if(bool condition, u32 use) { return condition ? use : 0; }

/// How the guest deals out a border colour's channels, beside the host's way.
enum class BorderOrder : u32 {
  Same,
  ColoursMoved,
  AlphaUnread,
  /// The host's component that takes the alpha.
  AlphaInRed,
  AlphaInGreen,
  AlphaInBlue,
};

/// Shader caches hold keys, so a key's bits keep their meaning.
struct ImageKey {
  /// Values that the guest reserves.
  static constexpr auto kRefused = static_cast<isa::ImageType>(1);
  static constexpr u32 kClampedFloat = 8;
  /// D32_32_32_32 on a host that lacks it. Otherwise that stands for a whole number class.
  static constexpr u32 kMissing32x4 = 15;

  isa::ImageType type : 4 = isa::ImageType::Null;
  u32 data_format : 6 = 0;
  u32 number_format : 4 = 0;
  /// As far as the shader applies them.
  u32 selects : 12 = 0;
  /// If it is written, the last level that a store may name. If not, a bit for having several
  /// levels, where a sample must know, and above that a BorderOrder.
  u32 detail : 4 = 0;
  /// A cube is an array of cubes; a 3D image's view starts past its first slice.
  u32 extended : 1 = 0;
  /// The shader may write its texels, so it reads them through a storage image.
  u32 written : 1 = 0;

  u32 bits() const { return std::bit_cast<u32>(*this); }
  static ImageKey from_bits(u32 bits) { return std::bit_cast<ImageKey>(bits); }

  /// The key of a T# that is refused holds only why.
  static ImageKey refusing(isa::RefusedField why) {
    return from_bits(static_cast<u32>(kRefused) | static_cast<u32>(why.field) << 4 |
                     why.value << 8);
  }
  isa::RefusedField refused() const {
    if (type != kRefused) return {};
    return {static_cast<isa::ImageField>(bit_field(bits(), 4, 4)), bits() >> 8};
  }

  isa::Format format() const {
    return {data_format == kMissing32x4 ? isa::DataFormat::D32_32_32_32
                                        : static_cast<isa::DataFormat>(data_format),
            clamps_reference() ? isa::NumberFormat::Float
                               : static_cast<isa::NumberFormat>(number_format)};
  }
  bool clamps_reference() const { return number_format == kClampedFloat; }
  isa::Swizzle swizzle() const { return isa::decode_swizzle(selects); }
  u32 last_written_level() const { return written ? detail : 0; }
  bool has_levels() const { return written ? detail != 0 : test_bit(u32{detail}, 0); }
  BorderOrder border_order() const { return static_cast<BorderOrder>(written ? 0 : detail >> 1); }
  bool is_cube_array() const { return extended && type == isa::ImageType::Cube; }
  bool is_sliced() const { return extended && type == isa::ImageType::D3; }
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
  u32 skip_srgb : 1 = 0;
  u32 truncates : 1 = 0;
  u32 rounds_before_clamp : 1 = 0;
  u32 reduction : 2 = 0;
  u32 black_border : 1 = 0;
  u32 custom_border : 1 = 0;
  /// A 3D image's slices are filtered in a way of their own. Only then are the next three set.
  u32 splits_filter : 1 = 0;
  u32 linear_z : 1 = 0;
  u32 linear_mag : 1 = 0;
  u32 linear_min : 1 = 0;
  isa::SamplerField refused : 3 = isa::SamplerField::None;
  u32 unused : 7 = 0;

  u32 bits() const { return std::bit_cast<u32>(*this); }
  static SamplerKey from_bits(u32 bits) { return std::bit_cast<SamplerKey>(bits); }

  isa::MipFilter mip_filter() const { return static_cast<isa::MipFilter>(mip); }
  isa::Reduction reduces_by() const { return static_cast<isa::Reduction>(reduction); }
};

/// `uses` are DescriptorUse bits.
ImageKey image_key(const ImageWords& words, u32 uses, Arch arch, const Host& host);
/// The bits of a T# that its key can depend on.
ImageWords keyed_image_bits(u32 uses, Arch arch);
SamplerKey sampler_key(const SamplerWords& words, u32 uses, Arch arch);

/// What a descriptor adds to the uses of those that it is paired with.
u32 uses_of_partners(ImageKey key, const Host& host);
u32 uses_of_partners(SamplerKey key);

/// Whether the shader samples the image as integers and converts them itself.
bool is_sampled_as_bits(ImageKey key, const Host& host);

}  // namespace relane::resources
