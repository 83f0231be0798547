#include "runner/vulkan/buffer.hpp"

#include <algorithm>

namespace relane::runner::vulkan {
namespace {

constexpr VkBufferUsageFlags kEveryUse =
    VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
    VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
    VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
    VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

void copy_between(Device& device, VkBuffer from, VkBuffer to, const VkBufferCopy& region) {
  device.submit([&](VkCommandBuffer commands) { vkCmdCopyBuffer(commands, from, to, 1, &region); });
}

}  // namespace

Buffer::Buffer(Device& device, u64 size, Placement placement) : device_(&device), size_(size) {
  VkBufferUsageFlags usage = kEveryUse;
  if (device.capabilities().streams.transformFeedback)
    usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
  // Vulkan has no empty buffers, and fills them by whole words.
  buffer_ = {device, vkCreateBuffer, vkDestroyBuffer,
             VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = std::max<u64>(align_up<u64>(size, 4), 4),
                                .usage = usage}};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer_, &needs);
  memory_ = device.allocate(needs, placement);
  check(vkBindBufferMemory(device, buffer_, memory_->handle, 0), "bind memory");
}

Buffer::Buffer(Device& device, std::span<const std::byte> contents, Placement placement)
    : Buffer(device, contents.size(), placement) {
  write(0, contents);
}

VkDeviceAddress Buffer::address() const {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer_};
  return vkGetBufferDeviceAddress(*device_, &info);
}

void Buffer::clear(u32 word) {
  device_->submit([&](VkCommandBuffer commands) {
    vkCmdFillBuffer(commands, buffer_, 0, VK_WHOLE_SIZE, word);
  });
}

void Buffer::write(u64 offset, std::span<const std::byte> bytes) {
  if (memory_->mapped != nullptr) {
    std::ranges::copy(bytes, memory_->mapped + offset);
  } else if (!bytes.empty()) {
    const Buffer staging(*device_, bytes, Placement::Host);
    copy_between(*device_, staging, buffer_, {.dstOffset = offset, .size = bytes.size()});
  }
}

void Buffer::read(u64 offset, std::span<std::byte> out) const {
  if (memory_->mapped != nullptr) {
    std::copy_n(memory_->mapped + offset, out.size(), out.begin());
  } else if (!out.empty()) {
    const Buffer staging(*device_, out.size(), Placement::Host);
    copy_between(*device_, buffer_, staging, {.srcOffset = offset, .size = out.size()});
    staging.read(0, out);
  }
}

}  // namespace relane::runner::vulkan
