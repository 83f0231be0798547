#pragma once

#include <vector>

#include "relane/vulkan.hpp"
#include "runner/vulkan/handle.hpp"

namespace relane::runner::vulkan {

/// What the runner enables: all that relane's modules use, and more for the source shaders that
/// they are compared with.
struct Capabilities {
  explicit Capabilities(VkPhysicalDevice device);
  Capabilities(const Capabilities&) = delete;
  Capabilities& operator=(const Capabilities&) = delete;

  relane::vulkan::DeviceSupport support;
  /// Those of `support` and of the structures below, which are in its chain.
  std::vector<const char*> extensions;
  VkPhysicalDeviceMemoryProperties memory{};
  VkPhysicalDeviceTransformFeedbackPropertiesEXT stream_limits{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT};
  VkPhysicalDeviceTransformFeedbackFeaturesEXT streams{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR shared_layout{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR};
};

}  // namespace relane::runner::vulkan
