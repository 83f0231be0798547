#pragma once

#include <span>
#include <vector>

#include "runner/failure.hpp"
#include "runner/vulkan/device.hpp"

namespace relane::runner::vulkan {

struct TooManyDescriptors : Failure {
  using Failure::Failure;
};

/// One binding and its descriptors: an array where there are several. Fill one of the lists.
struct Binding {
  u32 set = 0;
  u32 binding = 0;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  std::vector<VkDescriptorBufferInfo> buffers;
  std::vector<VkDescriptorImageInfo> images;
  std::vector<VkBufferView> texel_buffers;
  VkShaderStageFlags stages = VK_SHADER_STAGE_ALL;

  u32 count() const {
    return static_cast<u32>(buffers.size() + images.size() + texel_buffers.size());
  }
};

/// Descriptor sets, and push constants that every stage sees, with the layout that matches them.
class BoundResources {
 public:
  BoundResources(Device& device, std::span<const Binding> bindings,
                 std::span<const u32> push_constants = {});

  std::shared_ptr<const PipelineLayout> layout() const { return layout_; }
  void bind(VkCommandBuffer commands, VkPipelineBindPoint point) const;

 private:
  void allocate_sets(Device& device, std::span<const Binding> bindings);

  std::vector<u32> push_constants_;
  std::shared_ptr<PipelineLayout> layout_ = std::make_shared<PipelineLayout>();
  Handle<VkDescriptorPool> pool_;
  std::vector<VkDescriptorSet> sets_;
};

}  // namespace relane::runner::vulkan
