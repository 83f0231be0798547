#include "runner/vulkan/compute_pipeline.hpp"

namespace relane::runner::vulkan {

ComputePipeline::ComputePipeline(Device& device, std::span<const u32> spirv,
                                 const BoundResources& resources, u32 subgroup_size)
    : device_(&device), resources_(&resources) {
  const StageModule module{VK_SHADER_STAGE_COMPUTE_BIT, spirv, subgroup_size};
  PipelineKey key;
  module.add_to(key);
  pipeline_ = device.pipelines().find_or_make(std::move(key), resources.layout(), [&] {
    const PipelineStage stage(device, module);
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = stage.info(),
                                           .layout = resources.layout()->handle};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the pipeline");
    Handle<VkPipeline> made(device, pipeline, vkDestroyPipeline);
    device.check_messages();
    return made;
  });
}

Recording ComputePipeline::run(const Command& command) const {
  check_workgroups(command.size, device_->limits().maxComputeWorkGroupCount);
  return [this, command](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_->handle);
    resources_->bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    if (command.indirect != VK_NULL_HANDLE) {
      vkCmdDispatchIndirect(commands, command.indirect, command.offset);
    } else {
      vkCmdDispatch(commands, command.size[0], command.size[1], command.size[2]);
    }
  };
}

}  // namespace relane::runner::vulkan
