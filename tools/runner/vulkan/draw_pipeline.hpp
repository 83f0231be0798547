#pragma once

#include <span>
#include <vector>

#include "runner/vulkan/attachments.hpp"
#include "runner/vulkan/bindings.hpp"

namespace relane::runner::vulkan {

/// For another compiler's vertex shader. relane's fetch their own vertices.
struct VertexInput {
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkDescriptorBufferInfo> buffers;
};

/// Any vertex and fragment modules whose entry points are "main".
struct DrawModules {
  std::span<const u32> vertex;
  std::span<const u32> pixel;
  /// A bit for each. Vulkan would fill the others with undefined values.
  u32 written_targets = ~0U;
  VertexInput input;
};

class DrawPipeline {
 public:
  /// `draw` and `resources` must outlive the pipeline.
  DrawPipeline(Device& device, const DrawJob& draw, const DrawModules& modules,
               const BoundResources& resources);

  /// For `Device::submit` or `Device::fastest_of`. `indices` may be null if the draw has none.
  Recording draw(const Attachments& attachments, VkBuffer indices) const;

 private:
  const DrawJob* draw_;
  const BoundResources* resources_;
  std::vector<VkDescriptorBufferInfo> vertex_buffers_;
  Handle<VkPipeline> pipeline_;
};

}  // namespace relane::runner::vulkan
