// Images lie in device memory untiled, as the interpreter expects them.
#pragma once

#include <array>
#include <span>

#include "isa/descriptors/image.hpp"
#include "radv_host/radv.hpp"

namespace relane::radv {

EntryPoints image_entry_points();

const isa::ImageDescriptor& view_of(VkImageView view);
/// The T# of a view.
std::array<u32, 8> image_words(VkImageView view, VkDescriptorType type);
/// Whole layers of one level.
std::span<std::byte> texels_of(VkImage image, const VkBufferImageCopy& region);

}  // namespace relane::radv
