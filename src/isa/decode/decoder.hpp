#pragma once

#include <cstddef>
#include <span>

#include "isa/instruction.hpp"
#include "relane/error.hpp"
#include "support/small_vector.hpp"

namespace relane::isa {

/// Decodes the instruction `offset` bytes into `code`. Whatever the bytes, every register that the
/// result names exists and is aligned, so it can index a register file without a check.
Result<Instruction> decode(std::span<const std::byte> code, u32 offset, Dialect dialect);

/// Appends the instructions from `offset` on, up to the first that changes the program counter or
/// that reaches `end`, and at most `limit`. It stops short of one that `decode` would refuse.
/// `repertoire` is told of all but the plain ones.
void decode_run(std::span<const std::byte> code, u32 offset, u32 end, size_t limit, Dialect dialect,
                SmallVector<Instruction, 1>& out, Repertoire& repertoire);

}  // namespace relane::isa
