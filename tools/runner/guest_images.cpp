#include "runner/guest_images.hpp"

#include <algorithm>
#include <bit>

#include "isa/descriptors/linear_image.hpp"
#include "isa/traits.hpp"
#include "runner/failure.hpp"
#include "runner/files.hpp"

namespace relane::runner {
namespace {

/// T#s that differ only in their format and their range of levels share an image.
vulkan::ImageShape shape_for(const isa::ImageDescriptor& guest, const ImageView& view,
                             VkDriverId driver) {
  const auto format = static_cast<VkFormat>(view.vk_format);
  // SwiftShader blends a cube's corners in the image's format, whatever the view's is.
  const bool needs_own_format = driver == VK_DRIVER_ID_GOOGLE_SWIFTSHADER && vulkan::is_cube(view);
  const bool general = format < VK_FORMAT_D16_UNORM && !needs_own_format;
  return {.type = static_cast<VkImageType>(isa::axis_count(guest.type) - 1),
          .format =
              general ? vulkan::integer_format(isa::texel_block(guest.format.data).bytes) : format,
          .extent = guest.extent,
          .levels = guest.samples > 1
                        ? 1
                        : static_cast<u32>(std::bit_width(std::ranges::max(guest.extent))),
          .layers = guest.total_layers,
          .samples = guest.samples,
          .general = general};
}

vulkan::ImageShape stand_in_shape(const ImageView& view, VkImageUsageFlags usage) {
  const bool is_line = view.vk_view_type == VK_IMAGE_VIEW_TYPE_1D ||
                       view.vk_view_type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
  const bool is_volume = view.vk_view_type == VK_IMAGE_VIEW_TYPE_3D;
  return {.type = is_line     ? VK_IMAGE_TYPE_1D
                  : is_volume ? VK_IMAGE_TYPE_3D
                              : VK_IMAGE_TYPE_2D,
          .format = static_cast<VkFormat>(view.vk_format),
          .layers = view.layers,
          .samples = view.samples,
          .general = usage == VK_IMAGE_USAGE_STORAGE_BIT};
}

}  // namespace

GuestImages::GuestImages(vulkan::Device& device, Arch arch, const interp::AddressSpace& memory)
    : device_(device), arch_(arch), memory_(memory) {}

vulkan::Binding GuestImages::bind(const Resolution& resolution, const Binding& binding) {
  vulkan::Binding bound{.binding = binding.binding,
                        .type = relane::vulkan::descriptor_type(binding.kind)};
  for (u32 element = 0; element < binding.count; ++element) {
    if (binding.kind == BindingKind::Sampler) {
      samplers_.push_back(
          vulkan::make_sampler(device_, describe_sampler(resolution, binding, element)));
      bound.images.push_back({.sampler = samplers_.back()});
    } else {
      bound.images.push_back(
          {.imageView = view_of(describe_image(resolution, binding, element), binding),
           .imageLayout = VK_IMAGE_LAYOUT_GENERAL});
    }
  }
  return bound;
}

VkImageView GuestImages::view_of(const ImageView& view, const Binding& binding) {
  const VkImageUsageFlags usage = binding.kind == BindingKind::StorageImage
                                      ? VK_IMAGE_USAGE_STORAGE_BIT
                                      : VK_IMAGE_USAGE_SAMPLED_BIT;
  if (view.is_null)
    return stand_ins_.emplace_back(device_, stand_in_shape(view, usage)).view(view, usage);
  isa::ImageDescriptor guest = isa::decode_image(view.words, arch_);
  guest.address = view.address;
  Cached& cached = find_or_make(guest, view);
  for (u32 level = view.base_level; level < view.base_level + view.levels; ++level) {
    if (test_bit(cached.uploaded, level)) continue;
    cached.uploaded |= 1U << level;
    const isa::LinearLevel place = isa::linear_level(cached.guest, level);
    ByteVector texels(place.bytes);
    memory_.load(place.address, texels);
    cached.image.write({.level = level, .layers = cached.guest.total_layers}, texels);
  }
  const vulkan::ImagePart part{view.base_level, view.base_layer, view.layers};
  if (binding.written)
    cached.first_written_slice = std::min(cached.first_written_slice, guest.first_slice);
  if (binding.written && std::ranges::find(cached.written, part) == cached.written.end()) {
    cached.written.push_back(part);
  }
  return cached.image.view(view, usage);
}

GuestImages::Cached& GuestImages::find_or_make(const isa::ImageDescriptor& guest,
                                               const ImageView& view) {
  const vulkan::ImageShape shape = shape_for(guest, view, device_.offers().properties12.driverID);
  const auto [first, end] = by_address_.equal_range(guest.address);
  for (auto found = first; found != end; ++found) {
    if (found->second->image.shape() == shape) return *found->second;
  }
  bytes_ += isa::linear_level(guest, 0).bytes;
  if (bytes_ > kMaxJobBytes) {
    give_up(ErrorKind::LimitExceeded, "with the one at {:#x}, the job's images pass {} bytes",
            guest.address, kMaxJobBytes);
  }
  Cached& made = images_.emplace_back(Cached{guest, vulkan::Image(device_, shape)});
  by_address_.emplace(guest.address, &made);
  return made;
}

void GuestImages::save(interp::AddressSpace& memory) {
  for (Cached& cached : images_) {
    for (const vulkan::ImagePart& part : cached.written) {
      const isa::LinearLevel place = isa::linear_level(cached.guest, part.level);
      ByteVector texels(part.layers * place.layer_bytes);
      cached.image.read(part, texels);
      const u64 skipped =
          std::min<u64>(cached.first_written_slice * place.plane_bytes, texels.size());
      memory.store(place.address + part.base_layer * place.layer_bytes + skipped,
                   std::span(texels).subspan(skipped));
    }
  }
}

}  // namespace relane::runner
