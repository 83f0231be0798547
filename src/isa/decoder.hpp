#pragma once

#include <cstddef>
#include <span>

#include "isa/instruction.hpp"
#include "relane/error.hpp"

namespace relane::isa {

/// Decodes the instruction `offset` bytes into `code`. Whatever the bytes, every register that the
/// result names exists and is aligned, so it can index a register file without a check.
Result<Instruction> decode(std::span<const std::byte> code, u32 offset, Dialect dialect);

}  // namespace relane::isa
