/* Part of relane/vulkan.h: asks a physical device what it offers. */
#ifndef RELANE_VULKAN_DEVICE_H
#define RELANE_VULKAN_DEVICE_H

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

#ifdef __cplusplus
#define RELANE_VK_INLINE inline
#else
#define RELANE_VK_INLINE static inline
#endif

/* How to reach Vulkan. */
typedef struct relane_vk_loader {
  /* The instance's VkApplicationInfo::apiVersion. Nothing of a later version is used. */
  uint32_t api_version;
  PFN_vkGetPhysicalDeviceProperties2 get_properties;
  PFN_vkGetPhysicalDeviceFeatures2 get_features;
  PFN_vkGetPhysicalDeviceFormatProperties get_format_properties;
  PFN_vkEnumerateDeviceExtensionProperties enumerate_extensions;
} relane_vk_loader;

RELANE_VK_INLINE relane_vk_loader relane_vk_load(PFN_vkGetInstanceProcAddr find,
                                                 VkInstance instance, uint32_t api_version) {
  const relane_vk_loader loader = {
      api_version,
      (PFN_vkGetPhysicalDeviceProperties2)find(instance, "vkGetPhysicalDeviceProperties2"),
      (PFN_vkGetPhysicalDeviceFeatures2)find(instance, "vkGetPhysicalDeviceFeatures2"),
      (PFN_vkGetPhysicalDeviceFormatProperties)find(instance,
                                                    "vkGetPhysicalDeviceFormatProperties"),
      (PFN_vkEnumerateDeviceExtensionProperties)find(instance,
                                                     "vkEnumerateDeviceExtensionProperties")};
  return loader;
}

#ifndef VK_NO_PROTOTYPES
/* For a program that links Vulkan. */
RELANE_VK_INLINE relane_vk_loader relane_vk_linked(uint32_t api_version) {
  const relane_vk_loader loader = {
      api_version, vkGetPhysicalDeviceProperties2, vkGetPhysicalDeviceFeatures2,
      vkGetPhysicalDeviceFormatProperties, vkEnumerateDeviceExtensionProperties};
  return loader;
}
#endif

/* What a device offers. It points into itself, so do not copy or move it. */
typedef struct relane_vk_support {
  /* The lower of the instance's and the device's. */
  uint32_t api_version;

  /* Those to enable. */
  const char* extensions[32];
  uint32_t extension_count;

  /* The chain for VkDeviceCreateInfo::pNext: all that the device has of the core and of
   * `extensions`. A feature that you switch off here is left out of the host's description too. */
  VkPhysicalDeviceFeatures2 features;
  VkPhysicalDeviceVulkan11Features features11;
  VkPhysicalDeviceVulkan12Features features12;
  VkPhysicalDeviceVulkan13Features features13;
  VkPhysicalDeviceRobustness2FeaturesEXT robustness;
  VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR reconvergence;
  VkPhysicalDeviceFragmentShaderBarycentricFeaturesKHR barycentrics;
  VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT image_atomics;
  VkPhysicalDeviceShaderClockFeaturesKHR clock;
  VkPhysicalDeviceCustomBorderColorFeaturesEXT border_colors;
  VkPhysicalDeviceNonSeamlessCubeMapFeaturesEXT cube_seams;
  /* These two stand in for `features13` on Vulkan 1.2. */
  VkPhysicalDeviceSubgroupSizeControlFeaturesEXT size_control;
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeaturesEXT demote;

  VkPhysicalDeviceProperties2 properties;
  VkPhysicalDeviceVulkan11Properties properties11;
  VkPhysicalDeviceVulkan12Properties properties12;
  VkPhysicalDeviceSubgroupSizeControlPropertiesEXT subgroup_sizes;
  VkPhysicalDeviceRobustness2PropertiesEXT robustness_limits;
  VkPhysicalDeviceMeshShaderPropertiesEXT mesh_limits;
  uint64_t missing_formats[3];
  /* Offered, though not among those to enable: VK_KHR_fragment_shading_rate. */
  bool has_shading_rates;
} relane_vk_support;

RELANE_VK_INLINE bool relane_vk_enables(const relane_vk_support* support, const char* extension) {
  for (uint32_t i = 0; i < support->extension_count; ++i) {
    if (strcmp(support->extensions[i], extension) == 0) return true;
  }
  return false;
}

/* The names that end in an underscore are not part of the API. */

/* Puts `more` second in the chain that starts with `head`. */
RELANE_VK_INLINE void relane_vk_chain_(void* head, void* more, VkStructureType type) {
  /* Copied as bytes, since the structures are not of this type. */
  VkBaseOutStructure link;
  memcpy(&link, head, sizeof link);
  const VkBaseOutStructure added = {type, link.pNext};
  memcpy(more, &added, sizeof added);
  link.pNext = (VkBaseOutStructure*)more;
  memcpy(head, &link, sizeof link);
}

RELANE_VK_INLINE void relane_vk_use_extensions_(relane_vk_support* s,
                                                const VkExtensionProperties* offered,
                                                uint32_t count) {
#define RELANE_VK_TYPE_(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
  const VkStructureType none = VK_STRUCTURE_TYPE_MAX_ENUM;
  const struct {
    const char* name;
    void* features;
    VkStructureType type;
    bool is_in_1_3;
  } wanted[] = {
      {"VK_EXT_robustness2", &s->robustness, RELANE_VK_TYPE_(ROBUSTNESS_2_FEATURES_EXT), false},
      {"VK_EXT_mesh_shader", &s->mesh, RELANE_VK_TYPE_(MESH_SHADER_FEATURES_EXT), false},
      {"VK_KHR_shader_subgroup_uniform_control_flow", &s->reconvergence,
       RELANE_VK_TYPE_(SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR), false},
      {"VK_KHR_fragment_shader_barycentric", &s->barycentrics,
       RELANE_VK_TYPE_(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR), false},
      {"VK_EXT_shader_image_atomic_int64", &s->image_atomics,
       RELANE_VK_TYPE_(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT), false},
      {"VK_KHR_shader_clock", &s->clock, RELANE_VK_TYPE_(SHADER_CLOCK_FEATURES_KHR), false},
      {"VK_EXT_custom_border_color", &s->border_colors,
       RELANE_VK_TYPE_(CUSTOM_BORDER_COLOR_FEATURES_EXT), false},
      {"VK_EXT_non_seamless_cube_map", &s->cube_seams,
       RELANE_VK_TYPE_(NON_SEAMLESS_CUBE_MAP_FEATURES_EXT), false},
      {"VK_EXT_subgroup_size_control", &s->size_control,
       RELANE_VK_TYPE_(SUBGROUP_SIZE_CONTROL_FEATURES_EXT), true},
      {"VK_EXT_shader_demote_to_helper_invocation", &s->demote,
       RELANE_VK_TYPE_(SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES_EXT), true},
      {"VK_EXT_shader_stencil_export", NULL, none, false},
      /* Vulkan demands it of any device that offers it. */
      {"VK_KHR_portability_subset", NULL, none, false},
  };
  const bool has_1_3 = s->api_version >= VK_API_VERSION_1_3;
  for (size_t i = 0; i < sizeof wanted / sizeof wanted[0]; ++i) {
    uint32_t at = 0;
    while (at < count && strcmp(offered[at].extensionName, wanted[i].name) != 0) ++at;
    if (at == count || (has_1_3 && wanted[i].is_in_1_3)) continue;
    s->extensions[s->extension_count++] = wanted[i].name;
    if (wanted[i].features) relane_vk_chain_(&s->features, wanted[i].features, wanted[i].type);
  }
  for (uint32_t at = 0; at < count; ++at) {
    if (strcmp(offered[at].extensionName, "VK_KHR_fragment_shading_rate") == 0)
      s->has_shading_rates = true;
  }
  if (has_1_3) relane_vk_chain_(&s->features, &s->features13, RELANE_VK_TYPE_(VULKAN_1_3_FEATURES));
  relane_vk_chain_(&s->features, &s->features12, RELANE_VK_TYPE_(VULKAN_1_2_FEATURES));
  relane_vk_chain_(&s->features, &s->features11, RELANE_VK_TYPE_(VULKAN_1_1_FEATURES));

  relane_vk_chain_(&s->properties, &s->properties11, RELANE_VK_TYPE_(VULKAN_1_1_PROPERTIES));
  relane_vk_chain_(&s->properties, &s->properties12, RELANE_VK_TYPE_(VULKAN_1_2_PROPERTIES));
  if (has_1_3 || relane_vk_enables(s, "VK_EXT_subgroup_size_control")) {
    relane_vk_chain_(&s->properties, &s->subgroup_sizes,
                     RELANE_VK_TYPE_(SUBGROUP_SIZE_CONTROL_PROPERTIES_EXT));
  }
  if (relane_vk_enables(s, "VK_EXT_robustness2")) {
    relane_vk_chain_(&s->properties, &s->robustness_limits,
                     RELANE_VK_TYPE_(ROBUSTNESS_2_PROPERTIES_EXT));
  }
  if (relane_vk_enables(s, "VK_EXT_mesh_shader")) {
    relane_vk_chain_(&s->properties, &s->mesh_limits, RELANE_VK_TYPE_(MESH_SHADER_PROPERTIES_EXT));
  }
#undef RELANE_VK_TYPE_
}

RELANE_VK_INLINE void relane_vk_find_missing_formats_(relane_vk_support* s, VkPhysicalDevice device,
                                                      const relane_vk_loader* loader) {
  /* The formats of integers, which no device filters, come in pairs that start with these. */
  const uint32_t unsigned_formats[] = {
      VK_FORMAT_R8_UINT,           VK_FORMAT_R8G8_UINT,
      VK_FORMAT_R8G8B8A8_UINT,     VK_FORMAT_A2B10G10R10_UINT_PACK32,
      VK_FORMAT_R16_UINT,          VK_FORMAT_R16G16_UINT,
      VK_FORMAT_R16G16B16A16_UINT, VK_FORMAT_R32_UINT,
      VK_FORMAT_R32G32_UINT,       VK_FORMAT_R32G32B32A32_UINT};
  for (uint32_t format = 1; format < VK_FORMAT_D16_UNORM; ++format) {
    VkFormatFeatureFlags wanted = VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    for (size_t i = 0; i < sizeof unsigned_formats / sizeof unsigned_formats[0]; ++i) {
      if (format - unsigned_formats[i] < 2) wanted = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    }
    VkFormatProperties properties = {0, 0, 0};
    loader->get_format_properties(device, (VkFormat)format, &properties);
    if ((properties.optimalTilingFeatures & wanted) == 0) {
      s->missing_formats[format / 64] |= (uint64_t)1 << format % 64;
    }
  }
}

/* Gives VK_ERROR_INCOMPATIBLE_DRIVER below Vulkan 1.2. After any error, the device has nothing. */
RELANE_VK_INLINE VkResult relane_vk_support_init(relane_vk_support* support,
                                                 VkPhysicalDevice device,
                                                 const relane_vk_loader* loader) {
  memset(support, 0, sizeof *support);
  support->features.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  support->properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2;
  if (loader->api_version < VK_API_VERSION_1_2) return VK_ERROR_INCOMPATIBLE_DRIVER;
  if (!loader->get_properties || !loader->get_features || !loader->get_format_properties ||
      !loader->enumerate_extensions) {
    return VK_ERROR_INITIALIZATION_FAILED;
  }
  loader->get_properties(device, &support->properties);
  support->api_version = support->properties.properties.apiVersion;
  if (support->api_version > loader->api_version) support->api_version = loader->api_version;
  if (support->api_version < VK_API_VERSION_1_2) return VK_ERROR_INCOMPATIBLE_DRIVER;

  uint32_t count = 0;
  VkResult result = loader->enumerate_extensions(device, NULL, &count, NULL);
  if (result < 0) return result;
  VkExtensionProperties* offered =
      (VkExtensionProperties*)calloc((size_t)count + 1, sizeof(VkExtensionProperties));
  if (!offered) return VK_ERROR_OUT_OF_HOST_MEMORY;
  result = loader->enumerate_extensions(device, NULL, &count, offered);
  if (result >= 0) relane_vk_use_extensions_(support, offered, count);
  free(offered);
  if (result < 0) return result;

  loader->get_properties(device, &support->properties);
  loader->get_features(device, &support->features);
  /* It could be enabled only with an extension that is not among ours. */
  support->mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
  relane_vk_find_missing_formats_(support, device, loader);
  return VK_SUCCESS;
}

/* Whether a pipeline can choose that stage's subgroup size among several. */
RELANE_VK_INLINE bool relane_vk_can_pin_subgroups(const relane_vk_support* support,
                                                  VkShaderStageFlags stage) {
  const VkPhysicalDeviceSubgroupSizeControlPropertiesEXT* sizes = &support->subgroup_sizes;
  return (support->features13.subgroupSizeControl || support->size_control.subgroupSizeControl) &&
         sizes->minSubgroupSize != sizes->maxSubgroupSize &&
         (sizes->requiredSubgroupSizeStages & stage) == stage;
}

/* NOLINTEND(readability-identifier-naming, modernize-*) */

#endif
