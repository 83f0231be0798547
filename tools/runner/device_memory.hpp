#pragma once

#include <optional>
#include <vector>

#include "relane/resources.hpp"
#include "runner/compile.hpp"
#include "runner/guest_images.hpp"
#include "runner/job.hpp"
#include "runner/vulkan/buffer.hpp"

namespace relane::runner {

/// A job's memory, copied into one buffer on the device. It is mapped by whole pages.
class DeviceMemory {
 public:
  /// With direct addressing, this first moves the job to where the buffer is.
  DeviceMemory(vulkan::Device& device, Job& job, Addressing addressing = Addressing::PageTable);

  /// The device, with this memory's addressing.
  CompileTarget target() const;
  /// `options`, told which ranges can be bound. They must not outlive this.
  CompileOptions with_bindable_ranges(CompileOptions options) const;
  /// As much of the range as is mapped, up to `most` bytes; zeroes if none is.
  VkDescriptorBufferInfo find(BufferRange range, u64 most = VK_WHOLE_SIZE) const;
  VkDescriptorBufferInfo page_table();
  VkDescriptorBufferInfo gds();
  GuestImages& images() { return images_; }

  /// Copies the device's contents back.
  void download(interp::AddressSpace& memory);

 private:
  /// Guest addresses that lie end to end in the buffer.
  struct Span {
    u64 address = 0;
    u64 end = 0;
    u64 offset = 0;
  };

  void place_by_page(const Job& job);
  void place_directly(Job& job);
  u64 offset_of(u64 address) const;
  std::vector<u64> build_page_table() const;

  vulkan::Device* device_;
  Addressing addressing_;
  GuestImages images_;
  std::vector<Span> spans_;
  std::optional<vulkan::Buffer> buffer_;
  std::optional<vulkan::Buffer> page_table_;
  std::optional<vulkan::Buffer> gds_;
};

}  // namespace relane::runner
