#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "relane/images.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::runner::vulkan {

struct ImageShape {
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkFormat format = VK_FORMAT_UNDEFINED;
  std::array<u32, 3> extent{1, 1, 1};
  u32 levels = 1;
  u32 layers = 1;
  u32 samples = 1;
  /// It can be a storage image, and be viewed in any format of its size. `format` is an integer
  /// one.
  bool general = false;

  bool operator==(const ImageShape&) const = default;
};

/// For texels of 1, 2, 4, 8 or 16 bytes.
inline VkFormat integer_format(u32 bytes) {
  constexpr std::array kFormats{VK_FORMAT_R8_UINT, VK_FORMAT_R16_UINT, VK_FORMAT_R32_UINT,
                                VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT};
  return kFormats[std::countr_zero(bytes)];
}

inline bool is_cube(const ImageView& view) {
  return view.vk_view_type == VK_IMAGE_VIEW_TYPE_CUBE ||
         view.vk_view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
}

/// Some layers of one level.
struct ImagePart {
  u32 level = 0;
  u32 base_layer = 0;
  u32 layers = 1;

  bool operator==(const ImagePart&) const = default;
};

/// An image that shaders read or write. It stays in the general layout, and starts undefined.
class Image {
 public:
  Image(Device& device, const ImageShape& shape);

  const ImageShape& shape() const { return shape_; }
  /// The view lives as long as the image.
  VkImageView view(const ImageView& wanted, VkImageUsageFlags usage);

  /// Texels are tightly packed; each sample of a layer is a plane of its own.
  void write(const ImagePart& part, std::span<const std::byte> texels);
  void read(const ImagePart& part, std::span<std::byte> texels);

 private:
  VkImageAspectFlags aspect() const;
  VkBufferImageCopy region(const ImagePart& part) const;
  Image planes_of(const ImagePart& part) const;
  void copy_samples(const ImagePart& part, Image& planes, bool to_planes);

  Device* device_;
  ImageShape shape_;
  std::shared_ptr<const Memory> memory_;
  Handle<VkImage> image_;
  std::vector<Handle<VkImageView>> views_;
};

Handle<VkSampler> make_sampler(Device& device, const SamplerState& state);

}  // namespace relane::runner::vulkan
