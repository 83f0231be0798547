#pragma once

#include "ir/function.hpp"
#include "relane/relane.hpp"
#include "support/approximations.hpp"

namespace relane::spirv {

/// Writes the live part of a fully lowered function to `module.spirv`, and adds to its reflection.
Result<void> emit_module(const ir::Function& function, const EmitOptions& options,
                         u32 next_stage_inputs, Approximations& approximations, Module& module);

}  // namespace relane::spirv
