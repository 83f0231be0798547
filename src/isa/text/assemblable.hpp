#pragma once

#include "isa/instruction.hpp"

namespace relane::isa {

/// Whether llvm-mc-19 turns the instruction's text back into the same bytes. Hardware takes more
/// than LLVM does: unused bits, a literal that could be inline, modifiers on integers.
bool is_assemblable(const Instruction& instruction, Arch arch);

}  // namespace relane::isa
