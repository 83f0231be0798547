#pragma once

#include "interp/wave.hpp"
#include "isa/instruction.hpp"

namespace relane::interp {

/// An operand's first 64 bits in one lane, before any select or modifier. An absent one is zero.
u64 read_operand(const Wave& wave, const isa::Instruction& instruction, const isa::Operand& operand,
                 u32 lane = 0);

/// Writes up to two whole registers, whatever EXEC says.
void write_operand(Wave& wave, const isa::Operand& operand, u64 value, u32 lane = 0);

/// Dword `index` of a register operand of any size.
u32 read_dword(const Wave& wave, const isa::Operand& operand, u32 index, u32 lane);
void write_dword(Wave& wave, const isa::Operand& operand, u32 index, u32 lane, u32 value);

/// Writes the part of `dst` that the instruction selects, and the rest as it asks.
void write_result(Wave& wave, const isa::Instruction& instruction, u32 lane, u64 value);

/// A movrel instruction with M0 added to its register numbers. A source past the end of its file
/// is the file's first register; such a destination is Null.
isa::Instruction add_register_indices(const Wave& wave, isa::Instruction instruction);

}  // namespace relane::interp
