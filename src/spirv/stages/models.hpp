// A file for each execution model. Its function ends the entry point's body and sets its modes.
#pragma once

#include "spirv/stages/outputs.hpp"

namespace relane::spirv {

spv::ExecutionModel finish_compute(Emitter& e);
/// Declares at least the locations in `next_stage_inputs`.
spv::ExecutionModel finish_vertex(StageOutputs& outputs, u32 next_stage_inputs);
spv::ExecutionModel finish_fragment(Emitter& e, const StageOutputs& outputs);

}  // namespace relane::spirv
