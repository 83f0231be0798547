#pragma once

#include <cstddef>
#include <span>

#include "runner/vulkan/device.hpp"

namespace relane::runner::vulkan {

/// A buffer that serves every use. Its contents start undefined.
class Buffer {
 public:
  Buffer(Device& device, u64 size, Placement placement = Placement::Device);
  Buffer(Device& device, std::span<const std::byte> contents,
         Placement placement = Placement::Device);

  operator VkBuffer() const { return buffer_; }
  u64 size() const { return size_; }
  VkDeviceAddress address() const;
  VkDescriptorBufferInfo whole() const { return {buffer_, 0, VK_WHOLE_SIZE}; }

  void clear(u32 word = 0);
  void write(u64 offset, std::span<const std::byte> bytes);
  void read(u64 offset, std::span<std::byte> out) const;

 private:
  Device* device_;
  u64 size_;
  std::shared_ptr<const Memory> memory_;
  Handle<VkBuffer> buffer_;
};

}  // namespace relane::runner::vulkan
