#include "runner/vulkan/device.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "runner/failure.hpp"

namespace relane::runner::vulkan {
namespace {

u32 find_queue_family(VkPhysicalDevice device) {
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  const VkQueueFlags compute = VK_QUEUE_COMPUTE_BIT;
  for (const VkQueueFlags wanted : {compute | VK_QUEUE_GRAPHICS_BIT, compute}) {
    for (u32 family = 0; family < families.size(); ++family) {
      if ((families[family].queueFlags & wanted) == wanted) return family;
    }
  }
  give_up(ErrorKind::MissingFeature, "the Vulkan device has no compute queue");
}

}  // namespace

Device::Device(const DeviceOptions& options)
    : validates_(options.validate),
      instance_(options.validate),
      physical_(instance_.choose_device(options.name)),
      capabilities_(physical_) {
  const u32 family = find_queue_family(physical_);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &capabilities_.support.features(),
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<u32>(capabilities_.extensions.size()),
      .ppEnabledExtensionNames = capabilities_.extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physical_, &info, nullptr, &device), "open the device");
  device_.reset(device);
  vkGetDeviceQueue(device, family, 0, &queue_);

  pool_ = {device, vkCreateCommandPool, vkDestroyCommandPool,
           VkCommandPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .queueFamilyIndex = family}};
  const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .commandBufferCount = 1};
  check(vkAllocateCommandBuffers(device, &buffer, &commands_), "allocate a command buffer");
}

std::string Device::name() const {
  return fmt::format("{}, {}", offers().properties.properties.deviceName,
                     offers().properties12.driverInfo);
}

u32 Device::memory_type(u32 allowed, Placement placement) const {
  const VkFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const auto best_first = placement == Placement::Host
                              ? std::array{visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, visible}
                              : std::array<VkFlags, 2>{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  const VkPhysicalDeviceMemoryProperties& memory = capabilities_.memory;
  for (const VkFlags wanted : best_first) {
    for (u32 type = 0; type < memory.memoryTypeCount; ++type) {
      if (test_bit(allowed, type) && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  give_up(ErrorKind::MissingFeature, "the Vulkan device has no suitable type of memory");
}

std::pair<std::shared_ptr<const Memory>, u64> Device::place_image(
    const VkMemoryRequirements& needs) {
  constexpr u64 kBlockBytes = 4 << 20;
  if (needs.size > kBlockBytes / 32) return {allocate(needs, Placement::Device), 0};
  std::shared_ptr<const Memory> block = image_block_.lock();
  u64 offset = align_up(image_block_used_, needs.alignment);
  if (!block || offset + needs.size > kBlockBytes || !test_bit(needs.memoryTypeBits, block->type)) {
    // It has an owner of its own, so that it expires once its last image has gone.
    const auto owner = std::make_shared<std::shared_ptr<const Memory>>(
        allocate({kBlockBytes, needs.alignment, needs.memoryTypeBits}, Placement::Device));
    image_block_ = block = {owner, owner->get()};
    offset = 0;
  }
  image_block_used_ = offset + needs.size;
  return {block, offset};
}

std::shared_ptr<const Memory> Device::allocate(const VkMemoryRequirements& needs,
                                               Placement placement) {
  constexpr u64 kMostSmallBytes = 4 << 20;
  constexpr size_t kMostKept = 128;
  const bool is_small = needs.size <= kMostSmallBytes;
  const bool is_mapped = placement == Placement::Host;
  Memory memory{.type = memory_type(needs.memoryTypeBits, placement),
                .size = is_small ? std::bit_ceil(std::max<u64>(needs.size, 1 << 16)) : needs.size};
  for (const auto& kept : small_memories_) {
    if (kept.use_count() == 1 && kept->type == memory.type && kept->size == memory.size &&
        (kept->mapped != nullptr) == is_mapped) {
      return kept;
    }
  }
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  memory.handle = {*this, vkAllocateMemory, vkFreeMemory,
                   VkMemoryAllocateInfo{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .pNext = &addressable,
                                        .allocationSize = memory.size,
                                        .memoryTypeIndex = memory.type}};
  if (is_mapped) {
    void* mapped = nullptr;
    check(vkMapMemory(*this, memory.handle, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
    memory.mapped = static_cast<std::byte*>(mapped);
  }
  auto made = std::make_shared<const Memory>(std::move(memory));
  if (is_small && small_memories_.size() < kMostKept) small_memories_.push_back(made);
  return made;
}

void Device::submit(const Recording& record) {
  check(vkResetCommandPool(*this, pool_, 0), "reset the command pool");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                       .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(vkBeginCommandBuffer(commands_, &begin), "begin recording");
  record(commands_);
  full_barrier(commands_);
  check(vkEndCommandBuffer(commands_), "end recording");
  check_messages();

  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .commandBufferCount = 1,
                          .pCommandBuffers = &commands_};
  check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submit commands");
  check(vkQueueWaitIdle(queue_), "run commands");
  check_messages();
}

double Device::fastest_in_a_row(u32 runs, const Recording& record) {
  if (limits().timestampComputeAndGraphics == VK_FALSE) {
    give_up(ErrorKind::MissingFeature, "the Vulkan device has no timestamps");
  }
  const Handle<VkQueryPool> queries(
      *this, vkCreateQueryPool, vkDestroyQueryPool,
      VkQueryPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                            .queryType = VK_QUERY_TYPE_TIMESTAMP,
                            .queryCount = 2 * runs});
  submit([&](VkCommandBuffer commands) {
    vkCmdResetQueryPool(commands, queries, 0, 2 * runs);
    for (u32 run = 0; run < runs; ++run) {
      vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 2 * run);
      record(commands);
      vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, 2 * run + 1);
      full_barrier(commands);
    }
  });
  std::vector<std::array<u64, 2>> ticks(runs);
  check(vkGetQueryPoolResults(*this, queries, 0, 2 * runs, runs * sizeof ticks[0], ticks.data(),
                              sizeof(u64), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read timestamps");
  u64 fewest = ~u64{0};
  for (const auto& [start, end] : ticks) fewest = std::min(fewest, end - start);
  return static_cast<double>(fewest) * limits().timestampPeriod * 1e-9;
}

// A GPU that waits between short runs never raises its clock, so they go in rows.
double Device::fastest_of(u32 runs, const Recording& record) {
  constexpr double kRowSeconds = 0.05;
  constexpr double kLongestRow = 1024;
  double fastest = runs == 0 ? 0 : fastest_in_a_row(1, record);
  for (u32 done = 1; done < runs;) {
    const auto fitting =
        static_cast<u32>(kRowSeconds / std::max(fastest, kRowSeconds / kLongestRow));
    const u32 row = std::clamp(fitting, 1U, runs - done);
    fastest = std::min(fastest, fastest_in_a_row(row, record));
    done += row;
  }
  return fastest;
}

void full_barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                       &barrier, 0, nullptr, 0, nullptr);
}

void Device::make_layout_general(VkImage image, const VkImageSubresourceRange& range) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .newLayout = VK_IMAGE_LAYOUT_GENERAL,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = image,
      .subresourceRange = range};
  submit([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1,
                         &barrier);
  });
}

}  // namespace relane::runner::vulkan
