#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "runner/vulkan/handle.hpp"

namespace relane::runner::vulkan {

/// The connection to the Vulkan loader, and what the validation layers have said on it.
class Instance {
 public:
  explicit Instance(bool validate);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  /// The most capable Vulkan 1.3 device with `name` in its name: a real GPU before a CPU.
  VkPhysicalDevice choose_device(std::string_view name) const;
  /// Throws the first validation message since the last call, if there is one.
  void check_messages();

 private:
  static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                                                   VkDebugUtilsMessageTypeFlagsEXT,
                                                   const VkDebugUtilsMessengerCallbackDataEXT* data,
                                                   void* instance);

  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::mutex mutex_;
  std::vector<std::string> messages_;
};

}  // namespace relane::runner::vulkan
