#pragma once

#include <string>

#include "isa/instruction.hpp"
#include "relane/error.hpp"

namespace relane::isa {

/// The instruction in LLVM's syntax.
std::string disassemble(const Instruction& instruction);

/// `return fail_at(instruction, ErrorKind::Unsupported, "...");` names the offset and instruction.
tl::unexpected<Error> fail_at(const Instruction& instruction, ErrorKind kind, std::string message);

}  // namespace relane::isa
