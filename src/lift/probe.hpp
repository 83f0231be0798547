#pragma once

#include "inspect/probe.hpp"

namespace relane::lift {

class Context;

/// Comes right after the instruction is lifted.
void log_results(Context& context, const inspect::Probe& probe,
                 const isa::Instruction& instruction);

}  // namespace relane::lift
