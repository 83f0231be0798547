#include "runner/vulkan/compute_pipeline.hpp"

namespace relane::runner::vulkan {

ComputePipeline::ComputePipeline(Device& device, std::span<const u32> spirv,
                                 const BoundResources& resources, u32 subgroup_size)
    : device_(&device), resources_(&resources) {
  const PipelineStage stage(device, {VK_SHADER_STAGE_COMPUTE_BIT, spirv, subgroup_size});
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage.info(),
                                         .layout = resources.layout()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile the pipeline");
  pipeline_ = {device, pipeline, vkDestroyPipeline};
  device.check_messages();
}

Recording ComputePipeline::run(const Command& command) const {
  check_workgroups(command.size, device_->limits().maxComputeWorkGroupCount);
  return [this, command](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    resources_->bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    if (command.indirect != VK_NULL_HANDLE) {
      vkCmdDispatchIndirect(commands, command.indirect, command.offset);
    } else {
      vkCmdDispatch(commands, command.size[0], command.size[1], command.size[2]);
    }
  };
}

}  // namespace relane::runner::vulkan
