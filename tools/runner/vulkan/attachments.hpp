#pragma once

#include <vector>

#include "runner/draw_job.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::runner::vulkan {

/// A draw's colour and depth targets on the device, filled from guest memory.
class Attachments {
 public:
  Attachments(Device& device, const DrawJob& draw, const interp::AddressSpace& memory);

  /// Begins rendering to them.
  void begin(VkCommandBuffer commands) const;
  void download(interp::AddressSpace& memory) const;

 private:
  struct Plane {
    std::shared_ptr<const Memory> memory;
    Handle<VkImage> image;
    Handle<VkImageView> view;
  };
  struct Attachment {
    interp::Target target;
    VkImageAspectFlags aspect = 0;
    Plane pixels;
    /// Empty with one sample.
    Plane samples;
    VkRenderingAttachmentInfo info{};
  };

  void add(const interp::Target& target, VkImageAspectFlags aspect, Bytes contents);
  Plane make_plane(const Attachment& attachment, u32 samples) const;
  VkBufferImageCopy whole(const Attachment& attachment) const;

  Device* device_;
  const DrawJob* draw_;
  /// Depth comes last.
  std::vector<Attachment> attachments_;
};

}  // namespace relane::runner::vulkan
