#pragma once

#include <string>

#include "isa/instruction.hpp"

namespace relane::isa {

inline bool has_gfx10_syntax(const Instruction& instruction) {
  return instruction.traits().generation == Generation::Gfx10;
}

/// Registers or a constant as LLVM spells them, with any abs, neg or sext around.
std::string operand_text(const Instruction& instruction, const Operand& operand);

}  // namespace relane::isa
