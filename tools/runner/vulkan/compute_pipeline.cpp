#include "runner/vulkan/compute_pipeline.hpp"

#include "runner/failure.hpp"

namespace relane::runner::vulkan {

Handle<VkShaderModule> make_shader_module(Device& device, std::span<const u32> spirv) {
  Handle<VkShaderModule> module(
      device, vkCreateShaderModule, vkDestroyShaderModule,
      VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                               .codeSize = spirv.size_bytes(),
                               .pCode = spirv.data()});
  // An invalid module may crash the driver, so stop before it is compiled.
  device.check_messages();
  return module;
}

ComputePipeline::ComputePipeline(Device& device, std::span<const u32> spirv,
                                 const BoundResources& resources, u32 subgroup_size)
    : device_(&device), resources_(&resources) {
  const Handle<VkShaderModule> module = make_shader_module(device, spirv);
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = module,
                .pName = "main"},
      .layout = resources.layout()};

  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo pinned{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = subgroup_size};
  if (subgroup_size != 0) {
    info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    const VkPhysicalDeviceVulkan13Properties& offered = device.capabilities().properties13;
    if (offered.minSubgroupSize != offered.maxSubgroupSize &&
        (offered.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0) {
      info.stage.pNext = &pinned;
    }
  }

  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
        "compile the pipeline");
  pipeline_ = {device, pipeline, vkDestroyPipeline};
  device.check_messages();
}

Recording ComputePipeline::dispatch(std::array<u32, 3> groups) const {
  for (u32 axis = 0; axis < 3; ++axis) {
    const u32 limit = device_->limits().maxComputeWorkGroupCount[axis];
    if (groups[axis] <= limit) continue;
    give_up(ErrorKind::MissingFeature, "the job has {} workgroups along {}; the device allows {}",
            groups[axis], "xyz"[axis], limit);
  }
  return [this, groups](VkCommandBuffer commands) {
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    resources_->bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(commands, groups[0], groups[1], groups[2]);
  };
}

}  // namespace relane::runner::vulkan
