// A Vulkan physical device that a test makes up.
#pragma once

#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <vector>

#include "relane/vulkan.hpp"

namespace relane::test {

/// Has every feature of each structure that it is asked about.
struct FakeDevice {
  VkDriverId driver = VK_DRIVER_ID_ARM_PROPRIETARY;
  std::string driver_info = "1.0";
  std::uint32_t api_version = VK_API_VERSION_1_3;
  std::vector<std::string> extensions;
  std::set<VkFormat> unfiltered_formats;
  VkResult enumeration = VK_SUCCESS;
  /// The structures that it has been asked to fill.
  std::set<VkStructureType> asked;

  relane::vulkan::DeviceSupport support(std::uint32_t instance_version = VK_API_VERSION_1_3) {
    return {reinterpret_cast<VkPhysicalDevice>(this),
            {instance_version, get_properties, get_features, get_format, enumerate}};
  }

 private:
  static FakeDevice& self(VkPhysicalDevice device) {
    return *reinterpret_cast<FakeDevice*>(device);
  }

  template <typename Struct>
  static Struct& as(VkBaseOutStructure* link) {
    return *reinterpret_cast<Struct*>(link);
  }

  static void switch_on(void* first, std::size_t bytes) {
    std::fill_n(static_cast<VkBool32*>(first), bytes / sizeof(VkBool32), VK_TRUE);
  }

  static std::size_t feature_bytes(VkStructureType type) {
    switch (type) {
      case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2: return sizeof(VkPhysicalDeviceFeatures2);
      case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES:
        return sizeof(VkPhysicalDeviceVulkan11Features);
      case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES:
        return sizeof(VkPhysicalDeviceVulkan12Features);
      case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
        return sizeof(VkPhysicalDeviceVulkan13Features);
      case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT:
        return sizeof(VkPhysicalDeviceMeshShaderFeaturesEXT);
      // The rest have room for two, and relane reads no more.
      default: return sizeof(VkPhysicalDeviceShaderClockFeaturesKHR);
    }
  }

  static void get_features(VkPhysicalDevice device, VkPhysicalDeviceFeatures2* features) {
    for (auto* link = reinterpret_cast<VkBaseOutStructure*>(features); link; link = link->pNext) {
      self(device).asked.insert(link->sType);
      switch_on(link + 1, feature_bytes(link->sType) - sizeof *link);
    }
  }

  static void fill(VkPhysicalDeviceLimits& limits) {
    std::memset(&limits, 1, sizeof limits);
    limits.maxComputeSharedMemorySize = 49152;
    limits.maxComputeWorkGroupInvocations = 512;
    std::ranges::copy(std::array{512U, 256U, 32U}, limits.maxComputeWorkGroupSize);
    limits.maxUniformBufferRange = 16384;
    limits.maxStorageBufferRange = 1U << 30;
    limits.minStorageBufferOffsetAlignment = 128;
    limits.minUniformBufferOffsetAlignment = 64;
  }

  void fill(VkBaseOutStructure* link) const {
    if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
      auto& eleven = as<VkPhysicalDeviceVulkan11Properties>(link);
      eleven.subgroupSize = 16;
      eleven.subgroupSupportedStages = VK_SHADER_STAGE_ALL;
      eleven.subgroupSupportedOperations = 0xff;
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES) {
      auto& twelve = as<VkPhysicalDeviceVulkan12Properties>(link);
      twelve.driverID = driver;
      driver_info.copy(twelve.driverInfo, sizeof twelve.driverInfo - 1);
      twelve.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
      switch_on(&twelve.shaderSignedZeroInfNanPreserveFloat16, 15 * sizeof(VkBool32));
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES) {
      auto& sizes = as<VkPhysicalDeviceSubgroupSizeControlProperties>(link);
      sizes.minSubgroupSize = 8;
      sizes.maxSubgroupSize = 32;
      sizes.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_MESH_BIT_EXT;
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT) {
      as<VkPhysicalDeviceMeshShaderPropertiesEXT>(link).maxMeshSharedMemorySize = 28672;
    } else if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_PROPERTIES_EXT) {
      as<VkPhysicalDeviceRobustness2PropertiesEXT>(link).robustUniformBufferAccessSizeAlignment = 4;
    }
  }

  static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2* properties) {
    properties->properties.apiVersion = self(device).api_version;
    fill(properties->properties.limits);
    for (auto* link = static_cast<VkBaseOutStructure*>(properties->pNext); link;
         link = link->pNext) {
      self(device).asked.insert(link->sType);
      self(device).fill(link);
    }
  }

  static void get_format(VkPhysicalDevice device, VkFormat format, VkFormatProperties* properties) {
    properties->optimalTilingFeatures = self(device).unfiltered_formats.contains(format)
                                            ? VkFlags{VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT}
                                            : ~0U;
  }

  static VkResult enumerate(VkPhysicalDevice device, const char*, std::uint32_t* count,
                            VkExtensionProperties* out) {
    const std::vector<std::string>& names = self(device).extensions;
    *count = static_cast<std::uint32_t>(names.size());
    for (std::size_t i = 0; out != nullptr && i < names.size(); ++i) {
      out[i] = {};
      names[i].copy(out[i].extensionName, sizeof out[i].extensionName - 1);
    }
    return self(device).enumeration;
  }
};

}  // namespace relane::test
