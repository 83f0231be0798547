#pragma once

#include <vector>

#include "isa/opcodes.hpp"
#include "isa/traits.hpp"

namespace relane::runner {

/// A few short programs around one instruction, of which some should have operands that suit it.
std::vector<std::vector<u32>> sample_programs(isa::Opcode opcode, Arch arch);

}  // namespace relane::runner
