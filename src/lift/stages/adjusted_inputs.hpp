// What the registers do to a wave's inputs, whichever stage runs it: they may clamp the vertex
// index, and may enable inputs that no host has.
#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// For a wave that has just started.
void adjust_inputs(Context& context);
/// Refuses a shader in which anything depends on a withheld input.
Result<void> refuse_withheld_reads(const ir::Function& function, const isa::Launch& launch);

}  // namespace relane::lift
