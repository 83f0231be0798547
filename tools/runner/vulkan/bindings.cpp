#include "runner/vulkan/bindings.hpp"

#include <algorithm>

#include "runner/failure.hpp"

namespace relane::runner::vulkan {
namespace {

/// Drivers do not check their own limits, and some crash past them.
void check_limits(const VkPhysicalDeviceLimits& limits, std::span<const Binding> bindings,
                  std::span<const u32> push_constants) {
  const auto excess = [](u64 used, u32 limit, std::string_view what) {
    return fail(ErrorKind::MissingFeature, "the job needs {} {}, and the device allows {}", used,
                what, limit)
        .value();
  };
  const auto within = [&](u64 used, u32 limit, std::string_view what) {
    if (used > limit) throw Failure(excess(used, limit, what));
  };
  const auto count = [&](VkDescriptorType type, VkShaderStageFlags stages) {
    u64 total = 0;
    for (const Binding& binding : bindings)
      total += binding.type == type && (binding.stages & stages) != 0 ? binding.count() : 0;
    return total;
  };
  const auto check_type = [&](VkDescriptorType type, u32 in_stage, u32 in_all,
                              std::string_view what) {
    const auto check = [&](VkShaderStageFlags stages, u32 limit) {
      const u64 used = count(type, stages);
      if (used > limit) throw TooManyDescriptors(excess(used, limit, what));
    };
    for (VkShaderStageFlags stage = 1; stage <= VK_SHADER_STAGE_MESH_BIT_EXT; stage <<= 1)
      check(stage, in_stage);
    check(VK_SHADER_STAGE_ALL, in_all);
  };
  check_type(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, limits.maxPerStageDescriptorStorageBuffers,
             limits.maxDescriptorSetStorageBuffers, "storage buffers");
  check_type(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, limits.maxPerStageDescriptorUniformBuffers,
             limits.maxDescriptorSetUniformBuffers, "uniform buffers");
  check_type(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, limits.maxPerStageDescriptorSampledImages,
             limits.maxDescriptorSetSampledImages, "sampled images");
  check_type(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, limits.maxPerStageDescriptorStorageImages,
             limits.maxDescriptorSetStorageImages, "storage images");
  check_type(VK_DESCRIPTOR_TYPE_SAMPLER, limits.maxPerStageDescriptorSamplers,
             limits.maxDescriptorSetSamplers, "samplers");
  within(push_constants.size_bytes(), limits.maxPushConstantsSize, "bytes of push constants");
  for (const Binding& binding : bindings) {
    within(u64{binding.set} + 1, limits.maxBoundDescriptorSets, "descriptor sets");
  }
}

Handle<VkDescriptorSetLayout> make_set_layout(Device& device, std::span<const Binding> bindings,
                                              u32 set) {
  std::vector<VkDescriptorSetLayoutBinding> entries;
  for (const Binding& binding : bindings) {
    if (binding.set != set) continue;
    entries.push_back({binding.binding, binding.type, binding.count(), binding.stages});
  }
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<u32>(entries.size()),
      .pBindings = entries.data()};
  return {device, vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout, info};
}

}  // namespace

BoundResources::BoundResources(Device& device, std::span<const Binding> bindings,
                               std::span<const u32> push_constants)
    : push_constants_(push_constants.begin(), push_constants.end()) {
  check_limits(device.limits(), bindings, push_constants);
  u32 set_count = 0;
  for (const Binding& binding : bindings) set_count = std::max(set_count, binding.set + 1);
  for (u32 set = 0; set < set_count; ++set) {
    layout_->sets.push_back(make_set_layout(device, bindings, set));
  }

  const std::vector<VkDescriptorSetLayout> layouts(layout_->sets.begin(), layout_->sets.end());
  const VkPushConstantRange range{.stageFlags = VK_SHADER_STAGE_ALL,
                                  .size = static_cast<u32>(push_constants.size_bytes())};
  layout_->handle = {
      device, vkCreatePipelineLayout, vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                 .setLayoutCount = set_count,
                                 .pSetLayouts = layouts.data(),
                                 .pushConstantRangeCount = push_constants.empty() ? 0U : 1U,
                                 .pPushConstantRanges = &range}};
  layout_->key.add(push_constants.size());
  for (const Binding& each : bindings)
    layout_->key.add(each.set, each.binding, each.type, each.count(), each.stages);
  if (bindings.empty()) return;

  allocate_sets(device, bindings);
  for (const Binding& binding : bindings) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = sets_[binding.set],
                                     .dstBinding = binding.binding,
                                     .descriptorCount = binding.count(),
                                     .descriptorType = binding.type,
                                     .pImageInfo = binding.images.data(),
                                     .pBufferInfo = binding.buffers.data(),
                                     .pTexelBufferView = binding.texel_buffers.data()};
    vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  }
}

void BoundResources::allocate_sets(Device& device, std::span<const Binding> bindings) {
  const std::vector<VkDescriptorSetLayout> layouts(layout_->sets.begin(), layout_->sets.end());
  std::vector<VkDescriptorPoolSize> sizes;
  for (const Binding& binding : bindings) sizes.push_back({binding.type, binding.count()});
  pool_ = {device, vkCreateDescriptorPool, vkDestroyDescriptorPool,
           VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                      .maxSets = static_cast<u32>(layouts.size()),
                                      .poolSizeCount = static_cast<u32>(sizes.size()),
                                      .pPoolSizes = sizes.data()}};
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pool_,
                                         .descriptorSetCount = static_cast<u32>(layouts.size()),
                                         .pSetLayouts = layouts.data()};
  sets_.resize(layouts.size());
  check(vkAllocateDescriptorSets(device, &info, sets_.data()), "allocate descriptor sets");
}

void BoundResources::bind(VkCommandBuffer commands, VkPipelineBindPoint point) const {
  if (!sets_.empty()) {
    vkCmdBindDescriptorSets(commands, point, layout_->handle, 0, static_cast<u32>(sets_.size()),
                            sets_.data(), 0, nullptr);
  }
  if (!push_constants_.empty()) {
    vkCmdPushConstants(commands, layout_->handle, VK_SHADER_STAGE_ALL, 0,
                       static_cast<u32>(push_constants_.size() * sizeof(u32)),
                       push_constants_.data());
  }
}

}  // namespace relane::runner::vulkan
