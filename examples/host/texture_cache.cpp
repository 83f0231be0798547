#include "texture_cache.hpp"

#include <bit>

namespace example {
namespace {

/// One S# may need several samplers, as its words are not all that decides one.
auto sampler_key(const relane::SamplerState& state) {
  return std::tie(state.words, state.vk_mag_filter, state.vk_min_filter, state.vk_mipmap_mode,
                  state.vk_address_mode, state.vk_border_color, state.compares, state.lod_bias,
                  state.min_lod, state.max_lod);
}

bool is_plain(const relane::ImageView& view) {
  constexpr std::uint32_t kLinearTiling = 8;
  const bool is_rgba16 = view.vk_format >= VK_FORMAT_R16G16B16A16_UNORM &&
                         view.vk_format <= VK_FORMAT_R16G16B16A16_SFLOAT;
  // Tiling and pitch are for the emulator to read from the T#.
  const bool is_packed = (view.words[3] >> 20 & 0x1f) == kLinearTiling &&
                         (view.words[4] >> 13 & 0x3fff) + 1 == view.extent[0];
  return is_rgba16 && view.vk_view_type == VK_IMAGE_VIEW_TYPE_2D && view.samples == 1 &&
         (view.is_null ||
          (is_packed && view.base_level + view.levels == 1 && view.base_layer == 0));
}

}  // namespace

TextureCache::Texture& TextureCache::find(std::uint64_t address, VkExtent2D extent) {
  const std::uint64_t size = kTexelBytes * extent.width * extent.height;
  if (size == 0 || !Ram::holds(address, size))
    throw std::runtime_error("an image lies outside memory");
  Texture& texture = textures_[{address, extent.width, extent.height}];
  if (!texture.image.handle) texture = {gpu_.make_image(extent), {address, size}};
  return texture;
}

void TextureCache::refresh(Texture& texture) {
  const std::uint64_t version = buffers_.version(texture.texels.address, texture.texels.size);
  if (version == 0 || version != texture.version)
    gpu_.upload(texture.image, buffers_.find(texture.texels));
  texture.version = version;
}

VkImageView TextureCache::find_view(const relane::ImageView& wanted) {
  if (!is_plain(wanted)) throw std::runtime_error("this emulator has only plain RGBA16 textures");
  // Any texel will do for a null T#.
  Texture& texture = wanted.is_null ? find(Ram::kBase, {1, 1})
                                    : find(wanted.address, {wanted.extent[0], wanted.extent[1]});
  refresh(texture);
  VkImageView& view = texture.views[{wanted.vk_format, wanted.vk_swizzle}];
  if (!view) {
    view = gpu_.make_view(texture.image.handle, static_cast<VkFormat>(wanted.vk_format),
                          std::bit_cast<VkComponentMapping>(wanted.vk_swizzle));
  }
  return view;
}

VkSampler TextureCache::find_sampler(const relane::SamplerState& wanted) {
  for (const auto& [state, sampler] : samplers_) {
    if (sampler_key(state) == sampler_key(wanted)) return sampler;
  }
  if (wanted.vk_reduction_mode != VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE ||
      wanted.vk_border_color > VK_BORDER_COLOR_INT_OPAQUE_WHITE || wanted.max_anisotropy > 1) {
    throw std::runtime_error("this emulator has only plain samplers");
  }
  VkSampler sampler =
      gpu_.make(vkCreateSampler, vkDestroySampler,
                {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                 .magFilter = static_cast<VkFilter>(wanted.vk_mag_filter),
                 .minFilter = static_cast<VkFilter>(wanted.vk_min_filter),
                 .mipmapMode = static_cast<VkSamplerMipmapMode>(wanted.vk_mipmap_mode),
                 .addressModeU = static_cast<VkSamplerAddressMode>(wanted.vk_address_mode[0]),
                 .addressModeV = static_cast<VkSamplerAddressMode>(wanted.vk_address_mode[1]),
                 .addressModeW = static_cast<VkSamplerAddressMode>(wanted.vk_address_mode[2]),
                 .mipLodBias = wanted.lod_bias,
                 .compareEnable = wanted.compares,
                 .compareOp = static_cast<VkCompareOp>(wanted.vk_compare_op),
                 .minLod = wanted.min_lod,
                 .maxLod = wanted.max_lod,
                 .borderColor = static_cast<VkBorderColor>(wanted.vk_border_color)});
  return samplers_.emplace_back(wanted, sampler).second;
}

void TextureCache::draw_to(std::uint64_t address, VkExtent2D extent) {
  Texture& target = find(address, extent);
  if (gpu_.is_drawing_to(target.image.handle)) return;
  refresh(target);
  target.version = 0;
  buffers_.give_to_gpu(target.texels);
  gpu_.draw_to(target.image, buffers_.find(target.texels));
}

}  // namespace example
