#include "runner/vulkan/capabilities.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

namespace relane::runner::vulkan {

Capabilities::Capabilities(VkPhysicalDevice device)
    : support(device), extensions(support.extensions().begin(), support.extensions().end()) {
  check(support.status(), "describe the device");
  vkGetPhysicalDeviceMemoryProperties(device, &memory);

  const auto offered =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
  const auto use = [&](const char* name, auto& more) {
    const bool found = std::ranges::any_of(offered, [&](const VkExtensionProperties& extension) {
      return std::string_view(name) == extension.extensionName;
    });
    if (!found) return false;
    extensions.push_back(name);
    VkPhysicalDeviceFeatures2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &more};
    vkGetPhysicalDeviceFeatures2(device, &query);
    more.pNext = std::exchange(support.details().features.pNext, &more);
    return true;
  };
  use(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME, shared_layout);
  if (use(VK_EXT_TRANSFORM_FEEDBACK_EXTENSION_NAME, streams)) {
    VkPhysicalDeviceProperties2 query{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                      &stream_limits};
    vkGetPhysicalDeviceProperties2(device, &query);
  }
}

}  // namespace relane::runner::vulkan
