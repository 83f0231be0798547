#include "runner/vulkan/attachments.hpp"

#include <algorithm>
#include <bit>

#include "interp/framebuffer.hpp"
#include "runner/failure.hpp"
#include "runner/vulkan/buffer.hpp"

namespace relane::runner::vulkan {

Attachments::Attachments(Device& device, const DrawJob& draw, const interp::AddressSpace& memory)
    : device_(&device), draw_(&draw) {
  const auto contents = [&](const interp::Target& target) {
    return memory.from(target.address).first(draw.bytes_of(target));
  };
  for (const interp::Target& target : draw.targets)
    add(target, VK_IMAGE_ASPECT_COLOR_BIT, contents(target));
  if (draw.depth) add(*draw.depth, VK_IMAGE_ASPECT_DEPTH_BIT, contents(*draw.depth));
}

Attachments::Plane Attachments::make_plane(const Attachment& attachment, u32 samples) const {
  const bool depth = attachment.aspect == VK_IMAGE_ASPECT_DEPTH_BIT;
  const VkImageUsageFlags use =
      depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = depth ? VK_FORMAT_D32_SFLOAT
                      : static_cast<VkFormat>(vk_target_format(attachment.target.format)),
      .extent = {draw_->width, draw_->height, 1},
      .mipLevels = 1,
      .arrayLayers = draw_->layers,
      .samples = static_cast<VkSampleCountFlagBits>(samples),
      .usage = use | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImageFormatProperties most{};
  if (vkGetPhysicalDeviceImageFormatProperties(device_->physical(), info.format, info.imageType,
                                               info.tiling, info.usage, 0, &most) != VK_SUCCESS ||
      (most.sampleCounts & samples) == 0 || draw_->width > most.maxExtent.width ||
      draw_->height > most.maxExtent.height || draw_->layers > most.maxArrayLayers) {
    give_up(ErrorKind::MissingFeature, "the device cannot draw to the target at {:#x}",
            attachment.target.address);
  }

  Plane plane{.image = {*device_, vkCreateImage, vkDestroyImage, info}};
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(*device_, plane.image, &needs);
  plane.memory = device_->allocate(needs, Placement::Device);
  check(vkBindImageMemory(*device_, plane.image, plane.memory->handle, 0),
        "bind a target's memory");
  const VkImageSubresourceRange range{attachment.aspect, 0, 1, 0, draw_->layers};
  plane.view = {*device_, vkCreateImageView, vkDestroyImageView,
                VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                      .image = plane.image,
                                      .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                      .format = info.format,
                                      .subresourceRange = range}};
  device_->make_layout_general(plane.image, range);
  return plane;
}

VkBufferImageCopy Attachments::whole(const Attachment& attachment) const {
  return {.imageSubresource = {attachment.aspect, 0, 0, draw_->layers},
          .imageExtent = {draw_->width, draw_->height, 1}};
}

void Attachments::add(const interp::Target& target, VkImageAspectFlags aspect, Bytes contents) {
  Attachment& added = attachments_.emplace_back(Attachment{.target = target, .aspect = aspect});
  added.pixels = make_plane(added, 1);
  added.info = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                .imageView = added.pixels.view,
                .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (draw_->samples == 1) {
    const Buffer staging(*device_, contents, Placement::Host);
    const VkBufferImageCopy copy = whole(added);
    return device_->submit([&](VkCommandBuffer commands) {
      vkCmdCopyBufferToImage(commands, staging, added.pixels.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                             &copy);
    });
  }

  // Vulkan can clear samples, but not copy to them.
  const size_t size = isa::element_layout(target.format.data).bytes;
  if (!std::ranges::equal(contents.subspan(size), contents.first(contents.size() - size))) {
    give_up(ErrorKind::Unsupported, "a target with several samples must start clear");
  }
  const bool average =
      aspect == VK_IMAGE_ASPECT_COLOR_BIT && !isa::is_integer(target.format.number);
  added.samples = make_plane(added, draw_->samples);
  added.info.imageView = added.samples.view;
  added.info.resolveMode = average ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  added.info.resolveImageView = added.pixels.view;
  added.info.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
  added.info.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  added.info.clearValue =
      std::bit_cast<VkClearValue>(interp::decode_pixel(target.format, contents));
}

void Attachments::begin(VkCommandBuffer commands) const {
  std::vector<VkRenderingAttachmentInfo> infos;
  for (const Attachment& attachment : attachments_) infos.push_back(attachment.info);
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = {{0, 0}, {draw_->width, draw_->height}},
                             .layerCount = draw_->layers,
                             .colorAttachmentCount = static_cast<u32>(draw_->targets.size()),
                             .pColorAttachments = infos.data(),
                             .pDepthAttachment = draw_->depth ? &infos.back() : nullptr};
  vkCmdBeginRendering(commands, &info);
}

void Attachments::download(interp::AddressSpace& memory) const {
  for (const Attachment& attachment : attachments_) {
    const Buffer staging(*device_, draw_->bytes_of(attachment.target), Placement::Host);
    const VkBufferImageCopy copy = whole(attachment);
    device_->submit([&](VkCommandBuffer commands) {
      vkCmdCopyImageToBuffer(commands, attachment.pixels.image, VK_IMAGE_LAYOUT_GENERAL, staging, 1,
                             &copy);
    });
    staging.read(0,
                 memory.from(attachment.target.address).first(draw_->bytes_of(attachment.target)));
  }
}

}  // namespace relane::runner::vulkan
