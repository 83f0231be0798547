// Vertex and pixel shaders: the registers that they start with, interpolation and exports.
#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// Sets the system registers that a vertex or pixel wave starts with, EXEC included.
void start_graphics_wave(Context& context);
void lift_interpolation(Context& context, const isa::Instruction& instruction);
void lift_export(Context& context, const isa::Instruction& instruction);

}  // namespace relane::lift
