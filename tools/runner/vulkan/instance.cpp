#include "runner/vulkan/instance.hpp"

#include "runner/failure.hpp"

namespace relane::runner::vulkan {
namespace {

int preference(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return 4;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return 3;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return 2;
    default: return 1;
  }
}

template <typename Function>
Function extension_function(VkInstance instance, const char* name) {
  return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance, name));
}

}  // namespace

Instance::Instance(bool validate) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "relane",
                                      .apiVersion = VK_API_VERSION_1_3};
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validate ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = validate ? 1U : 0U,
                                  .ppEnabledExtensionNames = &extension};
  check(vkCreateInstance(&info, nullptr, &instance_), "start");
  if (!validate) return;

  const VkDebugUtilsMessengerCreateInfoEXT listener{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = on_message,
      .pUserData = this};
  const auto create = extension_function<PFN_vkCreateDebugUtilsMessengerEXT>(
      instance_, "vkCreateDebugUtilsMessengerEXT");
  check(create(instance_, &listener, nullptr, &messenger_), "listen to the validation layers");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) {
    extension_function<PFN_vkDestroyDebugUtilsMessengerEXT>(
        instance_, "vkDestroyDebugUtilsMessengerEXT")(instance_, messenger_, nullptr);
  }
  vkDestroyInstance(instance_, nullptr);
}

VkPhysicalDevice Instance::choose_device(std::string_view name) const {
  VkPhysicalDevice best = VK_NULL_HANDLE;
  int best_preference = 0;
  std::string seen;
  for (VkPhysicalDevice device :
       enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_)) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(device, &properties);
    const std::string_view device_name = properties.deviceName;
    seen += fmt::format("{}{}", seen.empty() ? "" : ", ", device_name);
    if (properties.apiVersion >= VK_API_VERSION_1_3 &&
        device_name.find(name) != std::string_view::npos &&
        preference(properties.deviceType) > best_preference) {
      best = device;
      best_preference = preference(properties.deviceType);
    }
  }
  if (best != VK_NULL_HANDLE) return best;
  give_up(ErrorKind::MissingFeature, "there is no Vulkan 1.3 device{}; found {}",
          name.empty() ? "" : fmt::format(" named \"{}\"", name),
          seen.empty() ? "none (mesa-vulkan-drivers has one for any CPU)" : seen);
}

void Instance::check_messages() {
  const std::scoped_lock lock(mutex_);
  if (messages_.empty()) return;
  const std::vector<std::string> messages = std::exchange(messages_, {});
  give_up(ErrorKind::Internal, "the validation layers object: {}", messages.front());
}

VkBool32 Instance::on_message(VkDebugUtilsMessageSeverityFlagBitsEXT,
                              VkDebugUtilsMessageTypeFlagsEXT,
                              const VkDebugUtilsMessengerCallbackDataEXT* data, void* instance) {
  Instance& self = *static_cast<Instance*>(instance);
  const std::scoped_lock lock(self.mutex_);
  self.messages_.emplace_back(data->pMessage);
  return VK_FALSE;
}

}  // namespace relane::runner::vulkan
