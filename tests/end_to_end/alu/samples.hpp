// Assembly for every arithmetic opcode of a target, made from the opcode table.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "end_to_end/alu/operand_rows.hpp"
#include "isa/opcodes.hpp"
#include "isa/traits.hpp"

namespace relane::test {

struct Sample {
  isa::Opcode opcode;
  /// One instruction. `@` stands for the number of its first destination register.
  std::string text;
  /// With modifiers, SDWA, or operands that are not plain registers.
  bool decorated = false;
  /// What is assembled in place of `text`, where llvm-mc does not know the instruction.
  std::string words;

  const isa::OpcodeInfo& info() const { return isa::info_of(opcode); }
  bool is_scalar() const { return text.starts_with("s_"); }
  u32 result_dwords() const;
  /// Its result's dwords, then its SCC, carry or compare result if it has one.
  u32 columns() const;
};

Kind kind_of(isa::Type type);

/// Each opcode as it is, and in each decorated form that llvm-mc takes for it. For the PS4
/// Pro, only the opcodes that it adds.
std::vector<Sample> make_samples(isa::Dialect target);

struct Batch {
  std::string source;
  u32 threads = 0;
  /// Those of the samples, in order, and some padding.
  u32 columns = 0;
};

/// A RowJob's code. The samples are all scalar or all vector; the latter run under a partial EXEC.
Batch make_batch(std::span<const Sample> samples, isa::Dialect target);

}  // namespace relane::test
