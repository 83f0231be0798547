#pragma once

#include <functional>
#include <memory>
#include <string>

#include "relane/host.hpp"
#include "runner/vulkan/capabilities.hpp"
#include "runner/vulkan/handle.hpp"
#include "runner/vulkan/instance.hpp"
#include "runner/vulkan/recent_pipelines.hpp"

namespace relane::runner::vulkan {

struct DeviceOptions {
  /// Part of the device's name. Without one, a real GPU is preferred.
  std::string name;
  /// Load the validation layers, and make anything that they say a failure.
  bool validate = false;
};

enum class Placement { Device, Host };

struct Memory {
  Handle<VkDeviceMemory> handle;
  u32 type = 0;
  u64 size = 0;
  /// Null unless it is placed on the host.
  std::byte* mapped = nullptr;
};

using Recording = std::function<void(VkCommandBuffer)>;

/// A Vulkan 1.3 device with every feature on and one queue. Everything here and in the classes
/// built on it throws a Failure on error.
class Device {
 public:
  explicit Device(const DeviceOptions& options = {});

  operator VkDevice() const { return device_.get(); }
  VkPhysicalDevice physical() const { return physical_; }
  const Capabilities& capabilities() const { return capabilities_; }
  const relane_vk_support& offers() const { return capabilities_.support.details(); }
  const VkPhysicalDeviceLimits& limits() const { return offers().properties.properties.limits; }
  Host host(VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT) const {
    return capabilities_.support.host(stage);
  }
  RecentPipelines& pipelines() { return pipelines_; }
  bool validates() const { return validates_; }
  /// A command of an extension that is enabled.
  template <typename Function>
  Function command(const char* name) const {
    return reinterpret_cast<Function>(vkGetDeviceProcAddr(*this, name));
  }
  /// The device and its driver, for a person.
  std::string name() const;

  std::shared_ptr<const Memory> allocate(const VkMemoryRequirements& needs, Placement placement);
  /// Memory and an offset in it. Small images share theirs, since drivers allow few allocations.
  std::pair<std::shared_ptr<const Memory>, u64> place_image(const VkMemoryRequirements& needs);
  /// Records commands, runs them and waits. They see all that ran before, and the host sees them.
  void submit(const Recording& record);
  /// For a new image: whatever it held is lost.
  void make_layout_general(VkImage image, const VkImageSubresourceRange& range);
  /// Submits so many runs, and returns the seconds that the fastest took by the device's own
  /// timestamps; 0 for none.
  double fastest_of(u32 runs, const Recording& record);
  /// Throws the first validation message since the last call. `submit` calls this too.
  void check_messages() { instance_.check_messages(); }

 private:
  u32 memory_type(u32 allowed, Placement placement) const;
  double fastest_in_a_row(u32 runs, const Recording& record);

  struct DestroyDevice {
    void operator()(VkDevice device) const { vkDestroyDevice(device, nullptr); }
  };

  bool validates_;
  Instance instance_;
  VkPhysicalDevice physical_;
  Capabilities capabilities_;
  std::unique_ptr<VkDevice_T, DestroyDevice> device_;
  VkQueue queue_ = VK_NULL_HANDLE;
  Handle<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  RecentPipelines pipelines_;
  /// Allocating costs more than a small job does. One that nothing else holds is free.
  std::vector<std::shared_ptr<const Memory>> small_memories_;
  std::weak_ptr<const Memory> image_block_;
  u64 image_block_used_ = 0;
};

/// Makes every earlier write visible to every later command, and to the host.
void full_barrier(VkCommandBuffer commands);

}  // namespace relane::runner::vulkan
