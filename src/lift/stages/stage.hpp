// Vertex and pixel shaders: the registers that they start with, interpolation and exports.
#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// Sets the system registers that a vertex or pixel wave starts with, EXEC included.
void start_graphics_wave(Context& context);
void lift_interpolation(Context& context, const isa::Instruction& instruction);
void lift_export(Context& context, const isa::Instruction& instruction);
/// An NGG shader must ask for room for just the vertex and the primitive that it was given.
void lift_ngg_allocation(Context& context);
void lift_primitive_export(Context& context, ir::Value word);

/// Refuses a shader that reads a launch SGPR for which no register was given. Where such a value
/// only passes through a merge, it becomes the registers' default of zero.
Result<void> settle_unset_inputs(ir::Function& function, const isa::Launch& launch);

}  // namespace relane::lift
