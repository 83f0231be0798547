#include "resources/images/keys.hpp"

#include "resources/images/host_formats.hpp"

namespace relane::resources {
namespace {

using isa::ComponentSelect;

constexpr u32 pack_selects(const isa::Swizzle& swizzle) {
  u32 selects = 0;
  for (u32 i = 0; i < 4; ++i) selects |= static_cast<u32>(swizzle[i]) << (3 * i);
  return selects;
}

/// With `only_ones`, it keeps no more than what a texel outside the image reads as.
u32 key_selects(const isa::ImageDescriptor& image, bool only_ones) {
  const u32 present = static_cast<u32>(ComponentSelect::X) + texel_components(image.format.data);
  isa::Swizzle swizzle = image.swizzle;
  for (ComponentSelect& select : swizzle) {
    if (static_cast<u32>(select) >= present) {
      select = select == ComponentSelect::W ? ComponentSelect::One : ComponentSelect::Zero;
    }
    if (only_ones && select != ComponentSelect::One) select = ComponentSelect::Zero;
  }
  return pack_selects(swizzle);
}

/// Stands for every format of a number class that the host converts by itself.
ImageKey typed_key(isa::ImageType type, isa::NumberFormat number) {
  return ImageKey{.type = type,
                  .data_format = static_cast<u32>(isa::DataFormat::D32_32_32_32),
                  .number_format = static_cast<u32>(
                      isa::is_integer(number) ? number : isa::NumberFormat::Float)};
}

}  // namespace

ImageKey image_key(const ImageWords& words, u32 uses, bool gfx10, const Host& host) {
  const isa::ImageType type = isa::image_type(words);
  const isa::Format format = isa::image_format(words, gfx10);
  if (type == isa::ImageType::Null || format.data == isa::DataFormat::Invalid) return ImageKey{};

  const bool typed = host_format(format).vk != 0 &&
                     !(uses & (kUseWrite | kUseBits | kUseCompare)) &&
                     !((uses & kUseFetch) && is_loaded_as_bits(format.data));
  const bool checks_bounds = (uses & kUseFetch) && !host.features.has(Feature::RobustImages);
  ImageKey key = typed_key(type, format.number);
  if (typed && !checks_bounds && !(uses & kUseLevels) && type != isa::ImageType::Cube) return key;

  const isa::ImageDescriptor image = isa::decode_image(words, gfx10);
  if (!typed) {
    key.data_format = static_cast<u32>(format.data);
    key.number_format = static_cast<u32>(format.number);
  }
  if (!typed || checks_bounds) key.selects = key_selects(image, typed);
  if (uses & kUseLevels) key.last_level = image.levels > 1;
  if ((uses & kUseWrite) && (uses & kUseMip)) key.last_level = image.levels - 1;
  key.cube_array = type == isa::ImageType::Cube && image.layers > isa::kCubeFaces;
  key.written = (uses & kUseWrite) != 0;
  return key;
}

SamplerKey sampler_key(const SamplerWords& words, u32 uses) {
  // Each address mode above MirrorOnce has its third bit set.
  constexpr u32 kUnusual = 0b100'100'100 | 1U << 15 | 1U << 20;
  if (!(words[0] & kUnusual) && !(uses & (kUseLevels | kUseUnnormalized | kUseWithBits))) return {};

  const isa::SamplerDescriptor sampler = isa::decode_sampler(words);
  SamplerKey key{.unnormalized = sampler.unnormalized, .force_srgb = sampler.force_srgb};
  bool reaches_border = false;
  for (u32 axis = 0; axis < 3; ++axis) {
    const isa::AddressMode mode = sampler.address[axis];
    reaches_border |= mode == isa::AddressMode::Border;
    if (mode > isa::AddressMode::MirrorOnce && mode != isa::AddressMode::Border) {
      key.odd_axes |= 1U << axis;
    }
  }
  if (sampler.unnormalized || (uses & (kUseUnnormalized | kUseWithBits))) {
    key.point = !sampler.linear_mag && !sampler.linear_min && sampler.anisotropy == 1 &&
                sampler.mip != isa::MipFilter::Linear;
  }
  if (uses & kUseWithBits) {
    key.coloured_border = reaches_border && sampler.border != isa::BorderColour::TransparentBlack;
  }
  if (uses & kUseLevels) {
    key.mip = static_cast<u32>(sampler.mip);
    key.anisotropic = sampler.anisotropy > 1;
    key.cube_seams = !sampler.seamless_cube;
  }
  return key;
}

bool is_sampled_as_bits(ImageKey key) {
  return key.type != isa::ImageType::Null && host_format(key.format()).vk == 0;
}

}  // namespace relane::resources
