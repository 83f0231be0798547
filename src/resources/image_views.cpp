#include "resources/image_views.hpp"

#include <algorithm>

#include "isa/descriptors/image.hpp"
#include "isa/descriptors/image_components.hpp"
#include "isa/descriptors/sampler.hpp"

namespace relane::resources {
namespace {

// Vulkan's numbers, which the library takes from no header.
enum VkViewType : u32 { kVk1d, kVk2d, kVk3d, kVkCube, kVk1dArray, kVk2dArray, kVkCubeArray };
enum VkSwizzle : u32 { kVkZero = 1, kVkOne, kVkRed };
enum VkAddressMode : u32 { kVkRepeat, kVkMirror, kVkClamp, kVkBorder, kVkMirrorOnce };
constexpr u32 kVkCustomFloatBorder = 1000287003;

constexpr float kLodUnit = 1.0F / isa::SamplerDescriptor::kLodOne;

u32 view_type(const isa::ImageDescriptor& image, ImageViewKind kind) {
  if (kind.cube) return kind.cube_array ? kVkCubeArray : kVkCube;
  switch (isa::axis_count(image.type)) {
    case 1: return isa::has_layers(image.type) ? kVk1dArray : kVk1d;
    case 2: return isa::has_layers(image.type) ? kVk2dArray : kVk2d;
    default: return kVk3d;
  }
}

u32 view_select(isa::ComponentSelect select) {
  if (isa::selects_component(select)) return kVkRed + isa::component_of(select);
  return kVkZero + static_cast<u32>(select);
}

/// The shader applies the modes that Vulkan lacks.
u32 address_mode(isa::AddressMode mode) {
  constexpr std::array<u32, 4> kModes{kVkRepeat, kVkMirror, kVkClamp, kVkMirrorOnce};
  return mode <= isa::AddressMode::MirrorOnce ? kModes[static_cast<u32>(mode)] : kVkBorder;
}

u32 border_colour(const isa::SamplerDescriptor& sampler, SamplerKind kind) {
  const bool custom = sampler.border == isa::BorderColour::FromTable;
  if (custom && std::ranges::max(sampler.address) < isa::AddressMode::HalfBorder) {
    return kind.integer;
  }
  return (custom ? kVkCustomFloatBorder : 2 * static_cast<u32>(sampler.border)) + kind.integer;
}

}  // namespace

ImageView image_view(const ImageWords& words, Arch arch, const Binding& binding) {
  const auto kind = std::bit_cast<ImageViewKind>(binding.view);
  const isa::ImageDescriptor image = isa::decode_image(words, arch);
  const HostFormat format = host_format(image.format, kind.texels);
  ImageView view{.words = words,
                 .address = image.address,
                 .extent = image.extent,
                 .samples = image.samples,
                 .vk_format = format.vk,
                 .vk_view_type = view_type(image, kind),
                 .base_level = image.base_level,
                 .levels = image.levels,
                 .base_layer = image.base_layer,
                 .layers = image.layers};
  if (binding.kind == BindingKind::StorageImage) {
    view.base_level += kind.level;
    view.levels = 1;
    return view;
  }
  if (!kind.no_min_lod) view.min_lod = static_cast<float>(image.min_lod) * kLodUnit;
  if (kind.texels <= TexelView::Srgb && !kind.unswizzled) {
    std::ranges::transform(host_swizzle(image.format, image.swizzle), view.vk_swizzle.begin(),
                           view_select);
  }
  return view;
}

SamplerState sampler_state(const SamplerWords& words, const Binding& binding) {
  // Vulkan's way to stay on the first level, and still tell minifying from magnifying.
  constexpr float kFirstLevelOnly = 0.25F;
  constexpr float kNoLimit = 1000;
  const auto kind = std::bit_cast<SamplerKind>(binding.view);
  isa::SamplerDescriptor sampler = isa::decode_sampler(words);
  if (kind.never_repeats) sampler.stop_repeating();
  if (kind.only_borders) {
    for (isa::AddressMode& mode : sampler.address) {
      if (mode < isa::AddressMode::HalfBorder) mode = isa::AddressMode::Clamp;
    }
    sampler.seamless_cube = true;
  }
  if (kind.linear) sampler.linear_mag = sampler.linear_min = true;
  if (kind.border != BorderChoice::Guest) {
    sampler.border = kind.border == BorderChoice::White ? isa::BorderColour::OpaqueWhite
                                                        : isa::BorderColour::TransparentBlack;
  }
  SamplerState state{.words = words,
                     .vk_border_color = border_colour(sampler, kind),
                     .vk_compare_op = static_cast<u32>(sampler.compare),
                     .compares = kind.compares != 0,
                     .seamless_cube = sampler.seamless_cube,
                     .max_lod = kNoLimit};
  std::ranges::transform(sampler.address, state.vk_address_mode.begin(), address_mode);
  if (!kind.point) {
    state.vk_mag_filter = sampler.linear_mag;
    state.vk_min_filter = sampler.linear_min;
    if (!kind.compares) state.vk_reduction_mode = static_cast<u32>(sampler.reduction);
  }
  if (kind.exact_level) return state;

  const float limit = sampler.mip == isa::MipFilter::None ? kFirstLevelOnly : kNoLimit;
  state.lod_bias = static_cast<float>(sampler.lod_bias) * kLodUnit;
  state.max_lod = std::min(static_cast<float>(sampler.max_lod) * kLodUnit, limit);
  state.min_lod = std::min(static_cast<float>(sampler.min_lod) * kLodUnit, state.max_lod);
  if (!kind.point) {
    state.vk_mipmap_mode = sampler.mip == isa::MipFilter::Linear;
    state.max_anisotropy = static_cast<float>(sampler.anisotropy);
  }
  return state;
}

}  // namespace relane::resources
