#pragma once

#include <deque>
#include <map>
#include <vector>

#include "interp/address_space.hpp"
#include "isa/descriptors/image.hpp"
#include "runner/vulkan/bindings.hpp"
#include "runner/vulkan/image.hpp"

namespace relane::runner {

/// The runner's texture cache. As an emulator does, it finds each image by its T#'s address, and
/// copies the texels between guest memory and the device.
class GuestImages {
 public:
  GuestImages(vulkan::Device& device, Arch arch, const interp::AddressSpace& memory);

  /// For a SampledImage, StorageImage or Sampler binding. The descriptors live as long as this
  /// does.
  vulkan::Binding bind(const Resolution& resolution, const Binding& binding);

  /// Copies back the texels that shaders may have written.
  void save(interp::AddressSpace& memory);

 private:
  struct Cached {
    isa::ImageDescriptor guest;
    vulkan::Image image;
    /// A bit for each level.
    u32 uploaded = 0;
    std::vector<vulkan::ImagePart> written;
    /// A 3D image's earlier slices may belong to another view, which is another image here.
    u32 first_written_slice = ~0U;
  };

  VkImageView view_of(const ImageView& view, const Binding& binding);
  Cached& find_or_make(const isa::ImageDescriptor& guest, const ImageView& view);

  vulkan::Device& device_;
  Arch arch_;
  const interp::AddressSpace& memory_;
  std::deque<Cached> images_;
  /// For null T#s.
  std::deque<vulkan::Image> stand_ins_;
  std::multimap<u64, Cached*> by_address_;
  std::vector<vulkan::Handle<VkSampler>> samplers_;
  u64 bytes_ = 0;
};

}  // namespace relane::runner
