#include "spirv/stages/models.hpp"

namespace relane::spirv {
namespace {

void use_tessellation(Emitter& e) {
  e.require(Feature::TessellationShaders);
  e.writer.capability(spv::CapabilityTessellation);
}

}  // namespace

spv::ExecutionModel finish_tess_control(Emitter& e) {
  use_tessellation(e);
  e.writer.execution_mode(spv::ExecutionModeOutputVertices, {e.function.header.thread_count()});
  return spv::ExecutionModelTessellationControl;
}

spv::ExecutionModel finish_tess_eval(Emitter& e) {
  constexpr spv::ExecutionMode kDomains[] = {spv::ExecutionModeIsolines,
                                             spv::ExecutionModeTriangles, spv::ExecutionModeQuads};
  constexpr spv::ExecutionMode kSpacings[] = {spv::ExecutionModeSpacingEqual,
                                              spv::ExecutionModeSpacingFractionalOdd,
                                              spv::ExecutionModeSpacingFractionalEven};
  const ir::PrimitiveModes& modes = e.function.header.primitives;
  use_tessellation(e);
  e.writer.execution_mode(kDomains[static_cast<u8>(modes.domain)]);
  e.writer.execution_mode(kSpacings[static_cast<u8>(modes.spacing)]);
  e.writer.execution_mode(modes.clockwise ? spv::ExecutionModeVertexOrderCw
                                          : spv::ExecutionModeVertexOrderCcw);
  if (modes.output_corners == 1) e.writer.execution_mode(spv::ExecutionModePointMode);
  return spv::ExecutionModelTessellationEvaluation;
}

}  // namespace relane::spirv
