/* Optional: relane's view of a Vulkan device, and what to enable and lay out for its modules. It is
 * all inline, so the library itself needs no Vulkan. relane/vulkan.hpp is the same for C++.
 *
 *   relane_vk_support support;
 *   const relane_vk_loader loader = relane_vk_linked(VK_API_VERSION_1_3);
 *   if (relane_vk_support_init(&support, physical_device, &loader) != VK_SUCCESS) return;
 *   // Create the device with support.features and support.extensions.
 *   relane_vk_describe_host(&support, VK_SHADER_STAGE_COMPUTE_BIT, &target);
 */
#ifndef RELANE_VULKAN_H
#define RELANE_VULKAN_H

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include "relane.h"
#include "vulkan_device.h"
#include "vulkan_host.h"

/* For a relane_binding's `kind`. */
RELANE_VK_INLINE VkDescriptorType relane_vk_descriptor_type(uint32_t kind) {
  switch (kind) {
    case RELANE_UNIFORM_BUFFER:
    case RELANE_CONSTANTS: return VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    case RELANE_SAMPLED_IMAGE: return VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
    case RELANE_STORAGE_IMAGE: return VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    case RELANE_SAMPLER: return VK_DESCRIPTOR_TYPE_SAMPLER;
    default: return VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  }
}

/* Returns how many bindings the module has, and writes the first `capacity` of them. For modules
 * that share a set, put one's after another's. */
RELANE_VK_INLINE uint32_t relane_vk_set_layout(const relane_module* module,
                                               VkShaderStageFlags stage,
                                               VkDescriptorSetLayoutBinding* bindings,
                                               uint32_t capacity) {
  relane_binding binding;
  memset(&binding, 0, sizeof binding);
  binding.struct_size = sizeof binding;
  uint32_t count = 0;
  for (; relane_module_binding(module, count, &binding); ++count) {
    const VkDescriptorSetLayoutBinding made = {
        binding.binding, relane_vk_descriptor_type(binding.kind), binding.count, stage, NULL};
    if (count < capacity) bindings[count] = made;
  }
  return count;
}

/* NOLINTEND(readability-identifier-naming, modernize-*) */

#endif
