// Optional: relane's view of a Vulkan device, and what to enable and lay out for its modules. It is
// all inline, so the library itself needs no Vulkan.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "relane/recompiler.hpp"
#include "relane/vulkan.h"

namespace relane::vulkan {

/// The instance's version and four of its functions. `relane_vk_load` finds them.
using Loader = relane_vk_loader;

/// What a physical device offers, and what is known of its driver. Create the device with
/// `features()` and `extensions()`, and compile for `hosts()`.
class DeviceSupport {
 public:
  DeviceSupport(VkPhysicalDevice device, const Loader& loader)
      : details_(std::make_unique<relane_vk_support>()),
        status_(relane_vk_support_init(details_.get(), device, &loader)) {}
#ifndef VK_NO_PROTOTYPES
  /// `api_version` is the instance's.
  explicit DeviceSupport(VkPhysicalDevice device, std::uint32_t api_version = VK_API_VERSION_1_3)
      : DeviceSupport(device, relane_vk_linked(api_version)) {}
#endif

  /// VK_ERROR_INCOMPATIBLE_DRIVER below Vulkan 1.2. After any error, the device has nothing.
  VkResult status() const { return status_; }

  std::span<const char* const> extensions() const {
    return {details_->extensions, details_->extension_count};
  }
  /// The chain for VkDeviceCreateInfo::pNext: all that the device has of the core and of
  /// `extensions()`.
  const VkPhysicalDeviceFeatures2& features() const { return details_->features; }
  /// Every structure that was read. A feature that you switch off here is left out of `host` too.
  relane_vk_support& details() { return *details_; }
  const relane_vk_support& details() const { return *details_; }

  /// Whether a pipeline can choose that stage's subgroup size among several.
  bool can_pin_subgroups(VkShaderStageFlags stage) const {
    return relane_vk_can_pin_subgroups(details_.get(), stage);
  }

  /// What to compile a module of that stage for.
  Host host(VkShaderStageFlags stage) const {
    relane_target target;
    relane_target_init(&target, sizeof target);
    relane_vk_describe_host(details_.get(), stage, &target);
    Host made;
    made.features = {};
    for (const Feature feature : all_features()) {
      if ((target.features >> static_cast<std::uint32_t>(feature) & 1) != 0) {
        made.features.add(feature);
      }
    }
    made.subgroup_size = target.subgroup_size;
    made.shared_memory_bytes = target.shared_memory_bytes;
    made.max_workgroup_invocations = target.max_workgroup_invocations;
    made.max_uniform_buffer_bytes = target.max_uniform_buffer_bytes;
    made.buffer_offset_alignment = target.buffer_offset_alignment;
    made.uniform_bounds_granularity = target.uniform_bounds_granularity;
    made.max_workgroup_size = std::to_array(target.max_workgroup_size);
    made.max_storage_buffer_bytes = target.max_storage_buffer_bytes;
    made.private_memory_bytes = target.private_memory_bytes;
    made.missing_formats = std::to_array(target.missing_formats);
    made.uniform_offset_alignment = target.uniform_offset_alignment;
    return made;
  }

  Hosts hosts() const {
    return {host(VK_SHADER_STAGE_ALL_GRAPHICS), host(VK_SHADER_STAGE_COMPUTE_BIT),
            host(VK_SHADER_STAGE_MESH_BIT_EXT)};
  }

 private:
  std::unique_ptr<relane_vk_support> details_;
  VkResult status_;
};

inline VkDescriptorType descriptor_type(BindingKind kind) {
  return relane_vk_descriptor_type(static_cast<std::uint32_t>(kind));
}

/// The bindings of a module that has its set to itself.
inline std::vector<VkDescriptorSetLayoutBinding> set_layout(const Module& module,
                                                            VkShaderStageFlags stage) {
  std::vector<VkDescriptorSetLayoutBinding> made;
  for (const Binding& binding : module.bindings) {
    made.push_back({binding.binding, descriptor_type(binding.kind), binding.count, stage, nullptr});
  }
  return made;
}

/// The stages of one of `Program::passes`; none past the last.
inline std::span<const PipelineStage> stages_of(const Pipeline& pipeline, std::uint32_t pass) {
  if (pass >= pipeline.program.passes.size()) return {};
  const Pass& chosen = pipeline.program.passes[pass];
  return std::span(pipeline.stages).subspan(chosen.first_shader, chosen.shader_count);
}

/// Empty for a set that the pass does not use.
inline std::vector<VkDescriptorSetLayoutBinding> set_layout(const Pipeline& pipeline,
                                                            std::uint32_t pass, std::uint32_t set) {
  std::vector<VkDescriptorSetLayoutBinding> made;
  for (const PipelineStage& stage : stages_of(pipeline, pass)) {
    if (stage.layout.set != set) continue;
    const auto more = set_layout(stage.module, stage.vk_stage);
    made.insert(made.end(), more.begin(), more.end());
  }
  return made;
}

/// One for each stage of the pass that has any push constants.
inline std::vector<VkPushConstantRange> push_constant_ranges(const Pipeline& pipeline,
                                                             std::uint32_t pass) {
  std::vector<VkPushConstantRange> made;
  for (const PipelineStage& stage : stages_of(pipeline, pass)) {
    if (stage.module.push_constant_bytes == 0) continue;
    made.push_back(
        {stage.vk_stage, stage.layout.push_constant_offset, stage.module.push_constant_bytes});
  }
  return made;
}

}  // namespace relane::vulkan
