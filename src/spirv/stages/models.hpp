// A file for each execution model. Its function ends the entry point's body and sets its modes.
#pragma once

#include "spirv/stages/outputs.hpp"

namespace relane::spirv {

spv::ExecutionModel finish_compute(Emitter& e);
spv::ExecutionModel finish_tess_control(Emitter& e);
spv::ExecutionModel finish_tess_eval(Emitter& e);
spv::ExecutionModel finish_geometry(Emitter& e);
/// Makes room for the most vertices and primitives.
void begin_mesh(Emitter& e);
spv::ExecutionModel finish_mesh(Emitter& e);
spv::ExecutionModel finish_fragment(Emitter& e, const StageOutputs& outputs);

}  // namespace relane::spirv
