// Graphics shaders: the registers that they start with, interpolation and exports.
#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// Sets the system registers that a vertex or pixel wave starts with, EXEC included.
void start_graphics_wave(Context& context);
void lift_interpolation(Context& context, const isa::Instruction& instruction);
void lift_export(Context& context, const isa::Instruction& instruction);
/// Emits a vertex, cuts a strip, or asks for room for an NGG workgroup's exports.
void lift_message(Context& context, const isa::Instruction& instruction);
/// The inputs that say which primitive a thread works on, and where its rings are.
ir::Value initial_primitive_value(Context& context, const isa::StageInput& input);
/// The lanes that start active.
ir::Value initial_lanes(Context& context);
void lift_primitive_export(Context& context, ir::Value word);

/// Refuses a shader that reads a launch SGPR for which no register was given. Where such a value
/// only passes through a merge, it becomes the registers' default of zero.
Result<void> settle_unset_inputs(ir::Function& function, const isa::Launch& launch);

}  // namespace relane::lift
