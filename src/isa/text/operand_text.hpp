#pragma once

#include <string>

#include "isa/instruction.hpp"

namespace relane::isa {

/// Registers or a constant as LLVM spells them, with any abs, neg or sext around.
std::string operand_text(const Instruction& instruction, const Operand& operand);

}  // namespace relane::isa
