// s_cbranch_i_fork, s_cbranch_g_fork and s_cbranch_join. A fork runs the side that has fewer lanes
// first, and leaves the other's EXEC and address on a stack in the first 32 SGPRs.
#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// Gives whether the wave goes to `target`, a B64 address.
ir::Value lift_fork(Context& context, const isa::Instruction& instruction, ir::Value target);
/// Gives the address that the wave goes on at.
ir::Value lift_join(Context& context, const isa::Instruction& instruction);

}  // namespace relane::lift
