#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// Lifts a conditional branch, and gives the wave-uniform Bool that says it is taken.
ir::Value lift_condition(Context& context, const isa::Instruction& instruction);

/// Writes a call's return address.
void lift_link(Context& context, const isa::Instruction& instruction);

/// The offset that a jump to the B64 `address` goes to, or one that no instruction has.
ir::Value offset_in_code(Context& context, ir::Value address);

/// The B64 address that an indirect jump goes to.
ir::Value lift_jump_address(Context& context, const isa::Instruction& jump);

}  // namespace relane::lift
