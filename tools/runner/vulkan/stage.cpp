#include "runner/vulkan/stage.hpp"

#include "runner/failure.hpp"

namespace relane::runner::vulkan {

PipelineStage::PipelineStage(Device& device, const StageModule& module)
    : module_(device, vkCreateShaderModule, vkDestroyShaderModule,
              VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = module.spirv.size_bytes(),
                                       .pCode = module.spirv.data()}),
      pinned_{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
              .requiredSubgroupSize = module.subgroup_size},
      info_{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = module.stage,
            .module = module_,
            .pName = "main"} {
  // An invalid module may crash the driver, so stop before it is compiled.
  device.check_messages();
  const bool has_workgroups =
      module.stage == VK_SHADER_STAGE_COMPUTE_BIT || module.stage == VK_SHADER_STAGE_MESH_BIT_EXT;
  if (module.subgroup_size == 0 || !has_workgroups) return;
  info_.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  if (device.capabilities().support.can_pin_subgroups(module.stage)) info_.pNext = &pinned_;
}

void check_workgroups(const std::array<u32, 3>& groups, std::span<const u32, 3> limits) {
  for (u32 axis = 0; axis < 3; ++axis) {
    if (groups[axis] <= limits[axis]) continue;
    give_up(ErrorKind::MissingFeature, "the job has {} workgroups along {}; the device allows {}",
            groups[axis], "xyz"[axis], limits[axis]);
  }
}

}  // namespace relane::runner::vulkan
