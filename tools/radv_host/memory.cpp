#include "radv_host/memory.hpp"

#include <algorithm>
#include <vector>

namespace relane::radv {
namespace {

/// Above 4 GiB, so that a pointer which loses its high half misses.
constexpr u64 kFirstAddress = u64{0x10} << 32;
constexpr u64 kAllocationGap = 0x10000;
/// Vulkan leaves new memory undefined.
constexpr std::byte kJunk{0xcd};

struct BufferPlace {
  u64 address = 0;
  u64 size = 0;
};

/// By address.
std::map<u64, std::vector<std::byte>> allocations;
std::map<VkDeviceMemory, u64> memory_addresses;
std::map<VkBuffer, BufferPlace> buffer_places;

/// The null device offers none. This is one type, which serves every use.
void describe_memory(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties* memory) {
  *memory = {.memoryTypeCount = 1, .memoryHeapCount = 1};
  memory->memoryTypes[0].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT |
                                         VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                         VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  memory->memoryHeaps[0] = {u64{8} << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
}

void buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
  RADV_ORIGINAL(vkGetBufferMemoryRequirements)(device, buffer, needs);
  needs->memoryTypeBits = 1;
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  const VkResult result = RADV_ORIGINAL(vkAllocateMemory)(device, info, allocator, memory);
  if (result != VK_SUCCESS) return result;
  u64 address = kFirstAddress;
  if (!allocations.empty()) {
    const auto& [last, bytes] = *allocations.rbegin();
    address = align_up(last + bytes.size() + kAllocationGap, kAllocationGap);
  }
  allocations[address].resize(info->allocationSize, kJunk);
  memory_addresses[*memory] = address;
  return VK_SUCCESS;
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  if (const auto freed = memory_addresses.extract(memory)) allocations.erase(freed.mapped());
  RADV_ORIGINAL(vkFreeMemory)(device, memory, allocator);
}

VkResult map_memory(VkDevice, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize,
                    VkMemoryMapFlags, void** mapped) {
  *mapped = allocations.at(address_of(memory)).data() + offset;
  return VK_SUCCESS;
}

VkResult create_buffer(VkDevice device, const VkBufferCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkBuffer* buffer) {
  const VkResult result = RADV_ORIGINAL(vkCreateBuffer)(device, info, allocator, buffer);
  if (result == VK_SUCCESS) buffer_places[*buffer] = {.size = info->size};
  return result;
}

VkResult bind_buffer(VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
  buffer_places.at(buffer).address = address_of(memory) + offset;
  return RADV_ORIGINAL(vkBindBufferMemory)(device, buffer, memory, 0);
}

VkDeviceAddress buffer_address(VkDevice, const VkBufferDeviceAddressInfo* info) {
  return address_of(info->buffer);
}

}  // namespace

EntryPoints memory_entry_points() {
  return {RADV_REPLACE(vkGetPhysicalDeviceMemoryProperties, describe_memory),
          RADV_REPLACE(vkGetBufferMemoryRequirements, buffer_needs),
          RADV_REPLACE(vkAllocateMemory, allocate_memory),
          RADV_REPLACE(vkFreeMemory, free_memory),
          RADV_REPLACE(vkMapMemory, map_memory),
          RADV_REPLACE(vkCreateBuffer, create_buffer),
          RADV_REPLACE(vkBindBufferMemory, bind_buffer),
          RADV_REPLACE(vkGetBufferDeviceAddress, buffer_address)};
}

u64 address_of(VkDeviceMemory memory) { return memory_addresses.at(memory); }
u64 address_of(VkBuffer buffer) { return buffer_places.at(buffer).address; }
u64 size_of(VkBuffer buffer) { return buffer_places.at(buffer).size; }

std::span<std::byte> device_bytes(u64 address, u64 size) {
  if (const auto next = allocations.upper_bound(address); next != allocations.begin()) {
    auto& [first, bytes] = *std::prev(next);
    if (address + size <= first + bytes.size()) return {bytes.data() + (address - first), size};
  }
  lose_device("{} bytes at {:#x} are not allocated", size, address);
}

interp::AddressSpace copy_of_memory() {
  interp::AddressSpace memory;
  for (const auto& [address, bytes] : allocations) lose_device_unless(memory.map(address, bytes));
  return memory;
}

void copy_back(const interp::AddressSpace& memory) {
  for (auto& [address, bytes] : allocations) memory.load(address, bytes);
}

}  // namespace relane::radv
