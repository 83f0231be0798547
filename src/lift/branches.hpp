#pragma once

#include "lift/context.hpp"

namespace relane::lift {

/// Lifts a conditional branch, and gives the wave-uniform Bool that says it is taken.
ir::Value lift_condition(Context& context, const isa::Instruction& instruction);

/// Lifts a call or a jump, and gives the B64 address that it goes to if it is indirect.
ir::Value lift_transfer(Context& context, const isa::Instruction& instruction);

}  // namespace relane::lift
