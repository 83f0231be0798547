#include "spirv/stages/models.hpp"

namespace relane::spirv {
namespace {

spv::ExecutionMode input_mode(u32 corners) {
  switch (corners) {
    case 1: return spv::ExecutionModeInputPoints;
    case 2: return spv::ExecutionModeInputLines;
    case 3: return spv::ExecutionModeTriangles;
    case 4: return spv::ExecutionModeInputLinesAdjacency;
    default: return spv::ExecutionModeInputTrianglesAdjacency;
  }
}

}  // namespace

spv::ExecutionModel finish_geometry(Emitter& e) {
  constexpr spv::ExecutionMode kStrips[] = {spv::ExecutionModeOutputPoints,
                                            spv::ExecutionModeOutputLineStrip,
                                            spv::ExecutionModeOutputTriangleStrip};
  const ir::PrimitiveModes& modes = e.function.header.primitives;
  e.require(Feature::GeometryShaders);
  e.writer.capability(spv::CapabilityGeometry);
  e.writer.execution_mode(input_mode(modes.input_corners));
  e.writer.execution_mode(spv::ExecutionModeInvocations, {modes.instances});
  e.writer.execution_mode(kStrips[modes.output_corners - 1]);
  e.writer.execution_mode(spv::ExecutionModeOutputVertices, {modes.output_vertices});
  return spv::ExecutionModelGeometry;
}

}  // namespace relane::spirv
