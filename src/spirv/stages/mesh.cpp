#include "spirv/stages/models.hpp"

namespace relane::spirv {

void begin_mesh(Emitter& e) {
  const ir::PrimitiveModes& modes = e.function.header.primitives;
  e.writer.effect(spv::OpSetMeshOutputsEXT, {e.uint_constant(modes.output_vertices),
                                             e.uint_constant(modes.output_primitives)});
}

spv::ExecutionModel finish_mesh(Emitter& e) {
  constexpr spv::ExecutionMode kShapes[] = {spv::ExecutionModeOutputPoints,
                                            spv::ExecutionModeOutputLinesEXT,
                                            spv::ExecutionModeOutputTrianglesEXT};
  const ir::PrimitiveModes& modes = e.function.header.primitives;
  finish_compute(e);
  e.require(Feature::MeshShaders);
  e.writer.extension("SPV_EXT_mesh_shader");
  e.writer.capability(spv::CapabilityMeshShadingEXT);
  e.writer.execution_mode(kShapes[modes.output_corners - 1]);
  e.writer.execution_mode(spv::ExecutionModeOutputVertices, {modes.output_vertices});
  e.writer.execution_mode(spv::ExecutionModeOutputPrimitivesEXT, {modes.output_primitives});
  return spv::ExecutionModelMeshEXT;
}

}  // namespace relane::spirv
