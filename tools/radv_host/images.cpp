#include "radv_host/images.hpp"

#include <memory>
#include <optional>

#include "isa/descriptors/linear_image.hpp"
#include "isa/traits.hpp"
#include "radv_host/memory.hpp"

namespace relane::radv {
namespace {

using isa::ImageDescriptor;

struct TexelFormat {
  isa::Format format;
  /// Where red, green, blue and alpha come from.
  isa::Swizzle order;
};

/// Written from Vulkan's names. The library's table goes the other way, and each checks the other.
std::map<u32, TexelFormat> texel_formats() {
  using enum isa::DataFormat;
  using enum isa::NumberFormat;
  using enum isa::ComponentSelect;
  constexpr isa::Swizzle kR{X, Zero, Zero, One}, kRg{X, Y, Zero, One}, kRgb{X, Y, Z, One};
  constexpr isa::Swizzle kRgba{X, Y, Z, W};
  std::map<u32, TexelFormat> formats;
  const auto add = [&](u32 first, isa::DataFormat data, isa::Swizzle order,
                       std::initializer_list<isa::NumberFormat> numbers) {
    for (const isa::NumberFormat number : numbers) formats[first++] = {{data, number}, order};
  };
  const auto bytes = {Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Srgb};
  const auto shorts = {Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float};
  const auto words = {Uint, Sint, Float};
  add(VK_FORMAT_R8_UNORM, D8, kR, bytes);
  add(VK_FORMAT_R8G8_UNORM, D8_8, kRg, bytes);
  add(VK_FORMAT_R8G8B8A8_UNORM, D8_8_8_8, kRgba, bytes);
  add(VK_FORMAT_R16_UNORM, D16, kR, shorts);
  add(VK_FORMAT_R16G16_UNORM, D16_16, kRg, shorts);
  add(VK_FORMAT_R16G16B16A16_UNORM, D16_16_16_16, kRgba, shorts);
  add(VK_FORMAT_R32_UINT, D32, kR, words);
  add(VK_FORMAT_R32G32_UINT, D32_32, kRg, words);
  add(VK_FORMAT_R32G32B32A32_UINT, D32_32_32_32, kRgba, words);
  add(VK_FORMAT_R64_UINT, D32_32, kRg, {Uint, Sint});
  add(VK_FORMAT_A2B10G10R10_UNORM_PACK32, D2_10_10_10, kRgba,
      {Unorm, Snorm, Uscaled, Sscaled, Uint, Sint});
  add(VK_FORMAT_B10G11R11_UFLOAT_PACK32, D10_11_11, kRgb, {Float});
  add(VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, D5_9_9_9, kRgb, {Float});
  add(VK_FORMAT_B4G4R4A4_UNORM_PACK16, D4_4_4_4, {Y, Z, W, X}, {Unorm});
  add(VK_FORMAT_R5G6B5_UNORM_PACK16, D5_6_5, {Z, Y, X, One}, {Unorm});
  add(VK_FORMAT_R5G5B5A1_UNORM_PACK16, D5_5_5_1, {W, Z, Y, X}, {Unorm});
  add(VK_FORMAT_A1R5G5B5_UNORM_PACK16, D1_5_5_5, {Z, Y, X, W}, {Unorm});
  add(VK_FORMAT_D16_UNORM, D16, kR, {Unorm});
  add(VK_FORMAT_D32_SFLOAT, D32, kR, {Float});
  return formats;
}

std::optional<TexelFormat> find_texel_format(VkFormat format) {
  static const std::map<u32, TexelFormat> formats = texel_formats();
  const auto found = formats.find(format);
  return found != formats.end() ? std::optional(found->second) : std::nullopt;
}

/// The handle of an image, or of a view, is the address of its descriptor.
template <typename Handle>
ImageDescriptor& described(Handle handle) {
  return *reinterpret_cast<ImageDescriptor*>(handle);
}

template <typename Handle>
void destroy_described(VkDevice, Handle handle, const VkAllocationCallbacks*) {
  delete reinterpret_cast<ImageDescriptor*>(handle);
}

VkResult create_image(VkDevice, const VkImageCreateInfo* info, const VkAllocationCallbacks*,
                      VkImage* image) {
  const auto texel = find_texel_format(info->format);
  if (!texel) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  *image = reinterpret_cast<VkImage>(
      new ImageDescriptor{.format = texel->format,
                          .extent = {info->extent.width, info->extent.height, info->extent.depth},
                          .levels = info->mipLevels,
                          .total_layers = info->arrayLayers,
                          .samples = static_cast<u32>(info->samples)});
  return VK_SUCCESS;
}

void image_needs(VkDevice, VkImage image, VkMemoryRequirements* needs) {
  const ImageDescriptor& whole = described(image);
  const isa::LinearLevel last = isa::linear_level(whole, whole.levels - 1);
  *needs = {
      .size = last.address + last.bytes - whole.address, .alignment = 256, .memoryTypeBits = 1};
}

VkResult bind_image(VkDevice, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
  described(image).address = address_of(memory) + offset;
  return VK_SUCCESS;
}

isa::ImageType image_type_of(VkImageViewType type, u32 samples) {
  using enum isa::ImageType;
  constexpr std::array kTypes{D1, D2, D3, Cube, D1Array, D2Array, Cube};
  if (samples == 1) return kTypes[type];
  return type == VK_IMAGE_VIEW_TYPE_2D ? D2Msaa : D2MsaaArray;
}

isa::Swizzle swizzle_of(const VkComponentMapping& mapping, const isa::Swizzle& order) {
  const auto select = [&](VkComponentSwizzle wanted, u32 own) {
    switch (wanted) {
      case VK_COMPONENT_SWIZZLE_IDENTITY: return order[own];
      case VK_COMPONENT_SWIZZLE_ZERO: return isa::ComponentSelect::Zero;
      case VK_COMPONENT_SWIZZLE_ONE: return isa::ComponentSelect::One;
      default: return order[wanted - VK_COMPONENT_SWIZZLE_R];
    }
  };
  return {select(mapping.r, 0), select(mapping.g, 1), select(mapping.b, 2), select(mapping.a, 3)};
}

VkResult create_view(VkDevice, const VkImageViewCreateInfo* info, const VkAllocationCallbacks*,
                     VkImageView* handle) {
  const auto texel = find_texel_format(info->format);
  if (!texel) return VK_ERROR_FORMAT_NOT_SUPPORTED;
  auto view = std::make_unique<ImageDescriptor>(described(info->image));
  view->type = image_type_of(info->viewType, view->samples);
  view->format = texel->format;
  view->swizzle = swizzle_of(info->components, texel->order);
  view->base_level = info->subresourceRange.baseMipLevel;
  view->levels = info->subresourceRange.levelCount;
  view->base_layer = info->subresourceRange.baseArrayLayer;
  view->layers = info->subresourceRange.layerCount;

  // gfx10's T# does not count the layers past the view, on which the place of later levels depends.
  const ImageDescriptor seen = isa::decode_image(isa::encode_image(*view, arch()), arch());
  if (seen.total_layers != view->total_layers && view->base_level + view->levels > 1) {
    return VK_ERROR_FEATURE_NOT_PRESENT;
  }
  *handle = reinterpret_cast<VkImageView>(view.release());
  return VK_SUCCESS;
}

}  // namespace

EntryPoints image_entry_points() {
  return {RADV_REPLACE(vkCreateImage, create_image),
          RADV_REPLACE(vkDestroyImage, destroy_described<VkImage>),
          RADV_REPLACE(vkGetImageMemoryRequirements, image_needs),
          RADV_REPLACE(vkBindImageMemory, bind_image),
          RADV_REPLACE(vkCreateImageView, create_view),
          RADV_REPLACE(vkDestroyImageView, destroy_described<VkImageView>)};
}

const ImageDescriptor& view_of(VkImageView view) { return described(view); }

std::array<u32, 8> image_words(VkImageView view, VkDescriptorType type) {
  ImageDescriptor image = described(view);
  if (image.type == isa::ImageType::Cube && type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
    image.type = isa::ImageType::D2Array;
  }
  std::array<u32, 8> words = isa::encode_image(image, arch());
  // On gfx7, RADV's shaders AND this word into the sampler's first.
  if (!is_navi()) words[7] = ~0U;
  return words;
}

std::span<std::byte> texels_of(VkImage image, const VkBufferImageCopy& region) {
  const VkImageSubresourceLayers& part = region.imageSubresource;
  const isa::LinearLevel level = isa::linear_level(described(image), part.mipLevel);
  const auto [width, height, depth] = region.imageExtent;
  if (level.extent != std::array{width, height, depth} || region.bufferRowLength != 0 ||
      region.bufferImageHeight != 0) {
    lose_device("only whole, tightly packed layers of an image can be copied");
  }
  return device_bytes(level.address + part.baseArrayLayer * level.layer_bytes,
                      part.layerCount * level.layer_bytes);
}

}  // namespace relane::radv
