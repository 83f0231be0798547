#include "spirv/stages/models.hpp"

namespace relane::spirv {

spv::ExecutionModel finish_compute(Emitter& e) {
  const auto [x, y, z] = e.module.workgroup_size = e.function.header.workgroup_size;
  e.writer.execution_mode(spv::ExecutionModeLocalSize, {x, y, z});
  if (e.module.subgroup_size != 0 && e.host.features.has(Feature::Reconvergence)) {
    e.require(Feature::Reconvergence);
    e.writer.extension("SPV_KHR_subgroup_uniform_control_flow");
    e.writer.execution_mode(spv::ExecutionModeSubgroupUniformControlFlowKHR);
  }
  return spv::ExecutionModelGLCompute;
}

}  // namespace relane::spirv
