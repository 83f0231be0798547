#pragma once

#include <span>
#include <vector>

#include "relane/relane.hpp"
#include "runner/vulkan/attachments.hpp"
#include "runner/vulkan/bindings.hpp"
#include "runner/vulkan/stage.hpp"

namespace relane::runner::vulkan {

/// For another compiler's vertex shader. relane's fetch their own vertices.
struct VertexInput {
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  std::vector<VkDescriptorBufferInfo> buffers;
};

/// Gives up on a type that Vulkan lacks.
VkPrimitiveTopology topology_of(isa::PrimitiveType type);

struct DrawModules {
  std::vector<StageModule> stages;
  /// A mesh shader has none.
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  bool restarts = false;
  u32 patch_size = 0;
  /// A bit for each. Vulkan would fill the others with undefined values.
  u32 written_targets = ~0U;
  /// Of the stage that feeds the rasteriser.
  StageInterface vertices;
  VertexInput input;
  /// For another compiler's transform feedback, by binding.
  std::vector<VkDescriptorBufferInfo> stream_buffers;
};

class DrawPipeline {
 public:
  /// `draw` and `resources` must outlive the pipeline.
  DrawPipeline(Device& device, const DrawJob& draw, const DrawModules& modules,
               const BoundResources& resources);

  /// The job's own draw, for `Device::submit` or `Device::fastest_of`. `indices` is null if it has
  /// none, and `arguments` unless it is to be indirect.
  Recording draw(const Attachments& attachments, VkBuffer indices, VkBuffer arguments) const;
  /// Another draw in its place: of workgroups if there is a mesh shader, and else of vertices.
  Recording run(const Attachments& attachments, const Command& command) const;

 private:
  /// Puts `draw` between all that must come before and after it.
  Recording render(const Attachments& attachments, Recording draw) const;

  const Device* device_;
  const DrawJob* draw_;
  const BoundResources* resources_;
  std::vector<VkDescriptorBufferInfo> vertex_buffers_;
  std::vector<VkDescriptorBufferInfo> stream_buffers_;
  bool has_mesh_shader_ = false;
  std::shared_ptr<const Pipeline> pipeline_;
};

}  // namespace relane::runner::vulkan
