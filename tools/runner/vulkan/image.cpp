#include "runner/vulkan/image.hpp"

#include <algorithm>
#include <tuple>

#include "copy_from_planes.h"
#include "copy_to_planes.h"
#include "runner/failure.hpp"
#include "runner/vulkan/buffer.hpp"
#include "runner/vulkan/compute_pipeline.hpp"

namespace relane::runner::vulkan {
namespace {

VkImageCreateInfo image_info(const ImageShape& shape) {
  VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                         .imageType = shape.type,
                         .format = shape.format,
                         .extent = {shape.extent[0], shape.extent[1], shape.extent[2]},
                         .mipLevels = shape.levels,
                         .arrayLayers = shape.layers,
                         .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                         .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                  VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  if (shape.general) {
    info.flags |= VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
    info.usage |= VK_IMAGE_USAGE_STORAGE_BIT;
  }
  if (shape.type == VK_IMAGE_TYPE_2D && shape.extent[0] == shape.extent[1] && shape.layers >= 6 &&
      shape.samples == 1) {
    info.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  }
  return info;
}

/// Drivers do not check that they can make an image.
void check_supported(const Device& device, const VkImageCreateInfo& info) {
  VkImageFormatProperties most{};
  const VkResult result = vkGetPhysicalDeviceImageFormatProperties(
      device.physical(), info.format, info.imageType, info.tiling, info.usage, info.flags, &most);
  const auto [width, height, depth] = info.extent;
  if (result == VK_SUCCESS && width <= most.maxExtent.width && height <= most.maxExtent.height &&
      depth <= most.maxExtent.depth && info.arrayLayers <= most.maxArrayLayers &&
      (info.samples & most.sampleCounts) != 0) {
    return;
  }
  give_up(ErrorKind::MissingFeature,
          "the device has no image of VkFormat {}, {} by {} by {}, with {} layers and {} samples",
          static_cast<u32>(info.format), width, height, depth, info.arrayLayers,
          static_cast<u32>(info.samples));
}

void check_viewable(const Device& device, const ImageView& view, VkImageUsageFlags usage) {
  VkFormatProperties format{};
  vkGetPhysicalDeviceFormatProperties(device.physical(), static_cast<VkFormat>(view.vk_format),
                                      &format);
  const bool storage = usage == VK_IMAGE_USAGE_STORAGE_BIT;
  if ((format.optimalTilingFeatures & (storage ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
                                               : VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)) == 0) {
    give_up(ErrorKind::MissingFeature, "the device can't {} VkFormat {}",
            storage ? "store to" : "sample", view.vk_format);
  }
  if (is_cube(view) && view.extent[0] != view.extent[1]) refuse("a cube's faces must be square");
  if (view.min_lod > static_cast<float>(view.base_level)) {
    give_up(ErrorKind::Unsupported, "the runner does not apply a T#'s minimum LOD");
  }
}

}  // namespace

Image::Image(Device& device, const ImageShape& shape) : device_(&device), shape_(shape) {
  const VkImageCreateInfo info = image_info(shape);
  check_supported(device, info);
  image_ = {device, vkCreateImage, vkDestroyImage, info};
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, image_, &needs);
  u64 offset = 0;
  std::tie(memory_, offset) = device.place_image(needs);
  check(vkBindImageMemory(device, image_, memory_->handle, offset), "bind an image's memory");

  device.make_layout_general(image_, {aspect(), 0, shape.levels, 0, shape.layers});
}

VkImageAspectFlags Image::aspect() const {
  const bool depth = shape_.format == VK_FORMAT_D16_UNORM || shape_.format == VK_FORMAT_D32_SFLOAT;
  return depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

VkImageView Image::view(const ImageView& wanted, VkImageUsageFlags usage) {
  check_viewable(*device_, wanted, usage);
  const auto select = [&](u32 i) { return static_cast<VkComponentSwizzle>(wanted.vk_swizzle[i]); };
  const VkImageViewUsageCreateInfo only{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                        .usage = usage};
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .pNext = &only,
                                   .image = image_,
                                   .viewType = static_cast<VkImageViewType>(wanted.vk_view_type),
                                   .format = static_cast<VkFormat>(wanted.vk_format),
                                   .components = {select(0), select(1), select(2), select(3)},
                                   .subresourceRange = {aspect(), wanted.base_level, wanted.levels,
                                                        wanted.base_layer, wanted.layers}};
  return views_.emplace_back(*device_, vkCreateImageView, vkDestroyImageView, info);
}

VkBufferImageCopy Image::region(const ImagePart& part) const {
  const auto size = [&](u32 axis) { return std::max(shape_.extent[axis] >> part.level, 1U); };
  return {.imageSubresource = {aspect(), part.level, part.base_layer, part.layers},
          .imageExtent = {size(0), size(1), size(2)}};
}

void Image::write(const ImagePart& part, std::span<const std::byte> texels) {
  if (shape_.samples > 1) {
    Image planes = planes_of(part);
    planes.write({.layers = planes.shape_.layers}, texels);
    return copy_samples(part, planes, false);
  }
  const Buffer staging(*device_, texels, Placement::Host);
  const VkBufferImageCopy copy = region(part);
  device_->submit([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, staging, image_, VK_IMAGE_LAYOUT_GENERAL, 1, &copy);
  });
}

void Image::read(const ImagePart& part, std::span<std::byte> texels) {
  if (shape_.samples > 1) {
    Image planes = planes_of(part);
    copy_samples(part, planes, true);
    return planes.read({.layers = planes.shape_.layers}, texels);
  }
  const Buffer staging(*device_, texels.size(), Placement::Host);
  const VkBufferImageCopy copy = region(part);
  device_->submit([&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_GENERAL, staging, 1, &copy);
  });
  staging.read(0, texels);
}

Image Image::planes_of(const ImagePart& part) const {
  ImageShape planes = shape_;
  planes.layers = part.layers * std::exchange(planes.samples, 1);
  return {*device_, planes};
}

void Image::copy_samples(const ImagePart& part, Image& planes, bool to_planes) {
  const auto binding = [&](u32 number, Image& image, u32 base_layer, u32 layers, bool written) {
    const VkImageView view =
        image.view({.vk_format = static_cast<u32>(shape_.format),
                    .vk_view_type = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                    .base_layer = base_layer,
                    .layers = layers},
                   written ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT);
    return Binding{
        .binding = number,
        .type = written ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        .images = {{.imageView = view, .imageLayout = VK_IMAGE_LAYOUT_GENERAL}}};
  };
  const std::array bindings{binding(0, *this, part.base_layer, part.layers, !to_planes),
                            binding(1, planes, 0, planes.shape_.layers, to_planes)};
  const BoundResources resources(*device_, bindings, std::span(&shape_.samples, 1));
  // Both come from copy_samples.comp.
  const auto shader =
      to_planes ? std::span<const u32>(copy_to_planes) : std::span<const u32>(copy_from_planes);
  const ComputePipeline pipeline(*device_, shader, resources);
  device_->submit(pipeline.dispatch({shape_.extent[0], shape_.extent[1], planes.shape_.layers}));
}

Handle<VkSampler> make_sampler(Device& device, const SamplerState& state) {
  const relane_vk_support& offers = device.offers();
  if (state.vk_border_color > VK_BORDER_COLOR_INT_OPAQUE_WHITE) {
    give_up(ErrorKind::Unsupported, "a job has no table of border colours");
  }
  if (!state.seamless_cube && !offers.cube_seams.nonSeamlessCubeMap) {
    give_up(ErrorKind::MissingFeature, "the device always filters across a cube's faces");
  }
  if (state.vk_reduction_mode != 0 && !offers.features12.samplerFilterMinmax) {
    give_up(ErrorKind::MissingFeature, "the device has no minimum or maximum filter");
  }
  if (std::ranges::count(state.vk_address_mode,
                         u32{VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE}) != 0 &&
      !offers.features12.samplerMirrorClampToEdge) {
    give_up(ErrorKind::MissingFeature, "the device has no mirror-once address mode");
  }
  const VkSamplerReductionModeCreateInfo reduction{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO,
      .reductionMode = static_cast<VkSamplerReductionMode>(state.vk_reduction_mode)};
  const auto mode = [&](u32 i) {
    return static_cast<VkSamplerAddressMode>(state.vk_address_mode[i]);
  };
  const VkPhysicalDeviceLimits& limits = device.limits();
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .pNext = state.vk_reduction_mode != 0 ? &reduction : nullptr,
      .flags = state.seamless_cube ? 0U : u32{VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT},
      .magFilter = static_cast<VkFilter>(state.vk_mag_filter),
      .minFilter = static_cast<VkFilter>(state.vk_min_filter),
      .mipmapMode = static_cast<VkSamplerMipmapMode>(state.vk_mipmap_mode),
      .addressModeU = mode(0),
      .addressModeV = mode(1),
      .addressModeW = mode(2),
      .mipLodBias = std::clamp(state.lod_bias, -limits.maxSamplerLodBias, limits.maxSamplerLodBias),
      .anisotropyEnable = state.max_anisotropy > 1 && offers.features.features.samplerAnisotropy,
      .maxAnisotropy = std::min(state.max_anisotropy, limits.maxSamplerAnisotropy),
      .compareEnable = state.compares,
      .compareOp = static_cast<VkCompareOp>(state.vk_compare_op),
      .minLod = state.min_lod,
      .maxLod = state.max_lod,
      .borderColor = static_cast<VkBorderColor>(state.vk_border_color)};
  return {device, vkCreateSampler, vkDestroySampler, info};
}

}  // namespace relane::runner::vulkan
