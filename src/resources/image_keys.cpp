#include "resources/image_keys.hpp"

#include <algorithm>

#include "isa/descriptors/image_components.hpp"
#include "resources/host_formats.hpp"

namespace relane::resources {
namespace {

using isa::ComponentSelect;

/// Keeps no more than what a texel outside the image reads as.
isa::Swizzle only_ones(isa::Swizzle swizzle) {
  for (ComponentSelect& select : swizzle) {
    if (select != ComponentSelect::One) select = ComponentSelect::Zero;
  }
  return swizzle;
}

BorderOrder border_order_of(const ImageWords& words, const isa::ImageDescriptor& image, Arch arch) {
  constexpr u32 kAlpha = 3;
  const std::array<u32, 4> channels = isa::border_channels(words, arch);
  const isa::Swizzle on_host = host_format(image.format).order;
  BorderOrder order = BorderOrder::Same;
  for (const ComponentSelect select : isa::read_swizzle(image.format.data, image.swizzle)) {
    if (!isa::selects_component(select)) continue;
    const u32 wanted = channels[isa::component_of(select)];
    const u32 given = isa::component_of(on_host[isa::component_of(select)]);
    if (wanted == given) continue;
    if (wanted == kAlpha) {
      return static_cast<BorderOrder>(static_cast<u32>(BorderOrder::AlphaInRed) + given);
    }
    order = std::max(order, given == kAlpha ? BorderOrder::AlphaUnread : BorderOrder::ColoursMoved);
  }
  return order;
}

/// Whether the code needs no more of a format that the host has than its number class.
bool is_converted_by_host(isa::Format format, u32 uses) {
  if (uses & (kUseWrite | kUseBits | kUseCompare)) return false;
  if ((uses & kUseFetch) && is_loaded_as_bits(format.data)) return false;
  return !(uses & kUseWithForcedSrgb) || !isa::is_integer(format.number) ||
         !isa::has_srgb_twin(format.data);
}

/// Stands for every format of a number class that the host converts by itself.
ImageKey typed_key(isa::ImageType type, isa::NumberFormat number) {
  return ImageKey{.type = type,
                  .data_format = static_cast<u32>(isa::DataFormat::D32_32_32_32),
                  .number_format = static_cast<u32>(
                      isa::is_integer(number) ? number : isa::NumberFormat::Float)};
}

/// The bits of an S#'s first dword of which most samplers set none.
constexpr u32 unusual_sampler_bits(Arch arch) {
  using namespace isa::ssharp;
  // Each address mode from this one on has its bit set.
  constexpr auto kBorder = static_cast<u32>(isa::AddressMode::HalfBorder);
  return CLAMP_X.placed(kBorder) | CLAMP_Y.placed(kBorder) | CLAMP_Z.placed(kBorder) |
         FORCE_UNNORMALIZED.mask() | FORCE_DEGAMMA.mask() | FILTER_MODE.mask() |
         SKIP_DEGAMMA.on(arch).mask();
}

}  // namespace

ImageKey image_key(const ImageWords& words, u32 uses, Arch arch, const Host& host) {
  const isa::ImageType type = isa::image_type(words);
  const isa::Format format = isa::image_format(words, arch);
  const bool host_has_format = host_format(format).vk != 0;
  if (!host_has_format || isa::has_rare_image_fields(words, arch)) {
    if (const auto why = isa::refused_image_field(words, arch)) return ImageKey::refusing(why);
  }
  if (type == isa::ImageType::Null || format.data == isa::DataFormat::Invalid) return ImageKey{};

  const bool is_missing = lacks_format(host, format);
  const bool typed = host_has_format && !is_missing && is_converted_by_host(format, uses);
  ImageKey key = typed_key(type, format.number);
  if (typed && (uses & kUseFetch) && !host.features.has(Feature::RobustImages)) {
    key.selects =
        isa::encode_swizzle(only_ones(isa::read_swizzle(format.data, isa::image_swizzle(words))));
  }
  if (typed && !(uses & (kUseLevels | kUseWithBorder)) && type != isa::ImageType::Cube &&
      type != isa::ImageType::D3) {
    return key;
  }

  const isa::ImageDescriptor image = isa::decode_image(words, arch);
  if (image.first_slice != 0 && (uses & kUseSample)) {
    return ImageKey::refusing({isa::ImageField::BaseArray, image.first_slice});
  }
  key.extended =
      image.first_slice != 0 || (type == isa::ImageType::Cube && image.layers > isa::kCubeFaces);
  key.written = (uses & kUseWrite) != 0;
  if (!typed) {
    const bool clamped = (uses & kUseCompare) && isa::clamps_reference(words, arch);
    key.data_format = static_cast<u32>(format.data);
    if (is_missing && format.data == isa::DataFormat::D32_32_32_32)
      key.data_format = ImageKey::kMissing32x4;
    key.number_format = clamped ? ImageKey::kClampedFloat : static_cast<u32>(format.number);
    key.selects = isa::encode_swizzle(image.swizzle);
  }
  if (uses & kUseLevels) key.detail = image.levels > 1;
  if (key.written && (uses & kUseMip)) key.detail = image.levels - 1;
  if (uses & kUseWithBorder) {
    if (typed) key.selects = isa::encode_swizzle(host_swizzle(image.format, image.swizzle));
    const BorderOrder order = border_order_of(words, image, arch);
    if (!key.written) {
      key.detail |= static_cast<u32>(order) << 1;
    } else if (order != BorderOrder::Same) {
      return ImageKey::refusing({isa::ImageField::BorderOrder});
    }
  }
  return key;
}

ImageWords keyed_image_bits(u32 uses, Arch arch) {
  using namespace isa::tsharp;
  ImageWords bits;
  bits.fill(~0U);
  const auto leave_out = [&](isa::Bits field) { bits[field.dword] &= ~field.mask(); };
  for (const isa::Bits field : {BASE_ADDRESS, BASE_ADDRESS_HI}) leave_out(field);
  if (uses & (kUseLevels | kUseWrite)) return bits;
  for (const isa::Bits field :
       {WIDTH_LO.on(arch), WIDTH.on(arch), HEIGHT, PITCH.on(arch), LAST_LEVEL, MAX_MIP.on(arch)}) {
    leave_out(field);
  }
  return bits;
}

SamplerKey sampler_key(const SamplerWords& words, u32 uses, Arch arch) {
  constexpr u32 kUsesThatCount =
      kUseLevels | kUseUnnormalized | kUseWithBits | kUseWithLayers | kUseWithVolume;
  SamplerKey key{.refused = isa::refused_sampler_field(words, arch)};
  if (!(words[0] & isa::precomputed<unusual_sampler_bits>(arch)) && !(uses & kUsesThatCount))
    return key;

  const isa::SamplerDescriptor sampler = isa::decode_sampler(words);
  key.unnormalized = sampler.unnormalized;
  key.force_srgb = sampler.force_srgb;
  key.skip_srgb = !sampler.force_srgb && isa::skips_srgb(words, arch);
  for (u32 axis = 0; axis < 3; ++axis) {
    const isa::AddressMode mode = sampler.address[axis];
    if (mode >= isa::AddressMode::HalfBorder) {
      key.black_border = sampler.border == isa::BorderColour::OpaqueBlack;
      key.custom_border = sampler.border == isa::BorderColour::FromTable;
      key.coloured_border =
          (uses & kUseWithBits) && sampler.border != isa::BorderColour::TransparentBlack;
      if (mode != isa::AddressMode::Border) key.odd_axes |= 1U << axis;
    }
  }
  if ((uses & kUseWithVolume) && sampler.splits_filter()) {
    key.splits_filter = true;
    key.linear_z = sampler.z_filter == isa::ZFilter::Linear;
    key.linear_mag = sampler.linear_mag;
    key.linear_min = sampler.linear_min;
  }

  const bool point = !sampler.linear_mag && !sampler.linear_min && sampler.anisotropy == 1 &&
                     sampler.mip != isa::MipFilter::Linear;
  const bool in_texels = sampler.unnormalized || (uses & kUseUnnormalized);
  key.point = point && (in_texels || (uses & kUseWithBits));
  key.truncates = sampler.truncates && (in_texels || key.splits_filter || (uses & kUseWithLayers));
  if (!point || key.linear_z) key.reduction = static_cast<u32>(sampler.reduction);
  if ((uses & kUseLevels) || key.splits_filter) {
    key.mip = static_cast<u32>(sampler.mip);
    key.anisotropic = sampler.anisotropy > 1;
    key.cube_seams = !sampler.seamless_cube;
    key.rounds_before_clamp = isa::rounds_before_clamp(words);
  }
  return key;
}

u32 uses_of_partners(ImageKey key, const Host& host) {
  const bool array = key.type == isa::ImageType::D1Array || key.type == isa::ImageType::D2Array;
  return use_if(is_sampled_as_bits(key, host), kUseWithBits) | use_if(array, kUseWithLayers) |
         use_if(key.type == isa::ImageType::D3, kUseWithVolume);
}

u32 uses_of_partners(SamplerKey key) {
  return use_if(key.black_border || key.custom_border, kUseWithBorder) |
         use_if(key.force_srgb, kUseWithForcedSrgb) | use_if(key.splits_filter, kUseLevels);
}

bool is_sampled_as_bits(ImageKey key, const Host& host) {
  if (key.type < isa::ImageType::D1) return false;
  const bool is_class = key.data_format == static_cast<u32>(isa::DataFormat::D32_32_32_32);
  return host_format(key.format()).vk == 0 || (!is_class && lacks_format(host, key.format()));
}

}  // namespace relane::resources
