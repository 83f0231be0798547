// What the Vulkan loader sees.

#include <dlfcn.h>

#include <cstdlib>

#include "radv_host/commands.hpp"
#include "radv_host/descriptors.hpp"
#include "radv_host/images.hpp"
#include "radv_host/memory.hpp"
#include "radv_host/pipelines.hpp"

namespace relane::radv {
namespace {

const std::map<std::string_view, Arch> kFamilies{
    {"bonaire", Arch::Gfx700}, {"navi10", Arch::Gfx1013}, {"navi21", Arch::Gfx1030}};

VkInstance newest_instance = VK_NULL_HANDLE;

std::string_view family() {
  const char* const name = std::getenv("RADV_FORCE_FAMILY");
  return name != nullptr ? name : "";
}

template <typename Function>
Function exported_by_radv(const char* name) {
  static void* const library = dlopen("libvulkan_radeon.so", RTLD_NOW);
  return library != nullptr ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
}

PFN_vkVoidFunction find_in_instance(VkInstance instance, const char* name) {
  static const auto find = exported_by_radv<PFN_vkGetInstanceProcAddr>("vk_icdGetInstanceProcAddr");
  return find(instance, name);
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* instance) {
  if (!kFamilies.contains(family())) {
    fmt::print(stderr, "radv_host: set RADV_FORCE_FAMILY to bonaire, navi10 or navi21\n");
    return VK_ERROR_INCOMPATIBLE_DRIVER;
  }
  // Shaders that cull read state which only RADV's own command buffers set.
  setenv("RADV_DEBUG", "nonggc", 0);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("MESA_VK_IGNORE_CONFORMANCE_WARNING", "true", 1);
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      find_in_instance(VK_NULL_HANDLE, "vkCreateInstance"))(info, allocator, instance);
  if (result == VK_SUCCESS) newest_instance = *instance;
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  VkPhysicalDeviceProperties properties{};
  RADV_ORIGINAL(vkGetPhysicalDeviceProperties)(physical, &properties);
  if (properties.driverVersion != kMesaVersion) {
    fmt::print(stderr, "radv_host: this needs the RADV of Debian 12, from Mesa 22.3.6\n");
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  return RADV_ORIGINAL(vkCreateDevice)(physical, info, allocator, device);
}

PFN_vkVoidFunction replace(const char* name, PFN_vkVoidFunction original);

PFN_vkVoidFunction find_in_device(VkDevice device, const char* name) {
  return replace(name, RADV_ORIGINAL(vkGetDeviceProcAddr)(device, name));
}

EntryPoints all_replacements() {
  EntryPoints all{RADV_REPLACE(vkCreateInstance, create_instance),
                  RADV_REPLACE(vkCreateDevice, create_device),
                  RADV_REPLACE(vkGetDeviceProcAddr, find_in_device)};
  all.merge(memory_entry_points());
  all.merge(image_entry_points());
  all.merge(descriptor_entry_points());
  all.merge(pipeline_entry_points());
  all.merge(command_entry_points());
  return all;
}

PFN_vkVoidFunction replace(const char* name, PFN_vkVoidFunction original) {
  static const EntryPoints replacements = all_replacements();
  if (original == nullptr) return nullptr;
  if (const auto found = replacements.find(name); found != replacements.end()) return found->second;
  const bool is_command = std::string_view(name).starts_with("vkCmd");
  return is_command ? reinterpret_cast<PFN_vkVoidFunction>(record_unknown_command) : original;
}

}  // namespace

PFN_vkVoidFunction find_original(const char* name) {
  return find_in_instance(newest_instance, name);
}

bool is_navi() { return std::string_view(family()).starts_with("navi"); }

Arch arch() {
  static const Arch chosen = kFamilies.at(family());
  return chosen;
}

// The loader fixes these names.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

[[gnu::visibility("default")]] VkResult vk_icdNegotiateLoaderICDInterfaceVersion(u32* version) {
  const auto negotiate = exported_by_radv<VkResult (*)(u32*)>(__func__);
  return negotiate != nullptr ? negotiate(version) : VK_ERROR_INCOMPATIBLE_DRIVER;
}

[[gnu::visibility("default")]] PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance,
                                                                            const char* name) {
  return replace(name, find_in_instance(instance, name));
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace relane::radv
