#include "radv_host/descriptors.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "radv_host/images.hpp"
#include "radv_host/memory.hpp"

namespace relane::radv {
namespace {

struct SetMemory {
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;
  std::byte* first = nullptr;
  size_t written_bytes = 0;
};

std::map<VkDescriptorSet, SetMemory> set_memories;
/// RADV keeps only 32 bits of a view's offset, so the rest are put in its V# afterwards.
std::map<VkBufferView, u64> view_addresses;

VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info,
                       VkDescriptorSet* sets) {
  const VkResult result = RADV_ORIGINAL(vkAllocateDescriptorSets)(device, info, sets);
  for (u32 i = 0; i < info->descriptorSetCount && result == VK_SUCCESS; ++i) {
    void* first = nullptr;
    RADV_ORIGINAL(vkGetDescriptorSetHostMappingVALVE)(device, sets[i], &first);
    set_memories[sets[i]] = {info->pSetLayouts[i], static_cast<std::byte*>(first)};
  }
  return result;
}

bool holds_image(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ||
         type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
}

bool holds_buffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

bool holds_texels(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
         type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
}

/// To the null device, every buffer is at address 0. So its real address goes into the offset.
VkDescriptorBufferInfo with_address(const VkDescriptorBufferInfo& info) {
  if (info.buffer == VK_NULL_HANDLE) return info;
  return {info.buffer, address_of(info.buffer) + info.offset,
          std::min(info.range, size_of(info.buffer) - info.offset)};
}

VkResult create_buffer_view(VkDevice device, const VkBufferViewCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkBufferView* view) {
  const VkDescriptorBufferInfo place = with_address({info->buffer, info->offset, info->range});
  VkBufferViewCreateInfo moved = *info;
  moved.offset = place.offset;
  moved.range = place.range;
  const VkResult result = RADV_ORIGINAL(vkCreateBufferView)(device, &moved, allocator, view);
  if (result == VK_SUCCESS) view_addresses[*view] = place.offset;
  return result;
}

/// RADV writes the V#s and S#s. It is shown a null view for each image, whose T# is added after.
void write_descriptors(VkDevice device, VkWriteDescriptorSet write) {
  const std::span images(write.pImageInfo,
                         holds_image(write.descriptorType) ? write.descriptorCount : 0);
  std::vector<VkDescriptorImageInfo> without_views(images.begin(), images.end());
  for (VkDescriptorImageInfo& image : without_views) image.imageView = VK_NULL_HANDLE;
  if (!images.empty()) write.pImageInfo = without_views.data();
  std::vector<VkDescriptorBufferInfo> buffers;
  for (u32 i = 0; i < write.descriptorCount && holds_buffer(write.descriptorType); ++i) {
    buffers.push_back(with_address(write.pBufferInfo[i]));
  }
  write.pBufferInfo = buffers.data();
  RADV_ORIGINAL(vkUpdateDescriptorSets)(device, 1, &write, 0, nullptr);

  SetMemory& set = set_memories.at(write.dstSet);
  const VkDescriptorSetBindingReferenceVALVE binding{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_BINDING_REFERENCE_VALVE,
      .descriptorSetLayout = set.layout,
      .binding = write.dstBinding};
  VkDescriptorSetLayoutHostMappingInfoVALVE place{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_HOST_MAPPING_INFO_VALVE};
  RADV_ORIGINAL(vkGetDescriptorSetLayoutHostMappingInfoVALVE)(device, &binding, &place);
  const auto offset_of = [&](size_t element) {
    return place.descriptorOffset + (write.dstArrayElement + element) * place.descriptorSize;
  };
  for (size_t i = 0; i < images.size(); ++i) {
    if (images[i].imageView == VK_NULL_HANDLE) continue;
    const auto words = image_words(images[i].imageView, write.descriptorType);
    std::ranges::copy(std::as_bytes(std::span(words)), set.first + offset_of(i));
  }
  for (u32 i = 0; i < write.descriptorCount && holds_texels(write.descriptorType); ++i) {
    const auto address = view_addresses.find(write.pTexelBufferView[i]);
    if (address == view_addresses.end()) continue;
    constexpr size_t kAddressBytes = 6;
    std::memcpy(set.first + offset_of(i), &address->second, kAddressBytes);
  }
  set.written_bytes = std::max(set.written_bytes, offset_of(write.descriptorCount));
}

void update_sets(VkDevice device, u32 write_count, const VkWriteDescriptorSet* writes,
                 u32 copy_count, const VkCopyDescriptorSet* copies) {
  for (u32 i = 0; i < write_count; ++i) write_descriptors(device, writes[i]);
  RADV_ORIGINAL(vkUpdateDescriptorSets)(device, 0, nullptr, copy_count, copies);
}

}  // namespace

EntryPoints descriptor_entry_points() {
  return {RADV_REPLACE(vkCreateBufferView, create_buffer_view),
          RADV_REPLACE(vkAllocateDescriptorSets, allocate_sets),
          RADV_REPLACE(vkUpdateDescriptorSets, update_sets)};
}

Bytes contents_of(VkDescriptorSet set) {
  const SetMemory& memory = set_memories.at(set);
  return {memory.first, memory.written_bytes};
}

}  // namespace relane::radv
