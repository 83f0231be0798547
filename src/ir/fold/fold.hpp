#pragma once

#include <array>
#include <optional>

#include "ir/builder.hpp"

namespace relane::ir {

/// A simpler value equal to the pure instruction `inst`, or none. Every rule keeps the type and
/// moves towards fewer or older operands, so folding ends.
Value fold(Builder& b, const Inst& inst);

// The parts of `fold`.
/// Selects, pairs, vectors and wave operations.
Value fold_structure(Builder& b, const Inst& inst);
/// And, Or, Xor and Not of Bools.
Value fold_logic(Builder& b, const Inst& inst);
/// Integer operations on B32.
Value fold_integer(Builder& b, const Inst& inst);
/// Its two cases where the first operand is no constant: the second is one, or is not.
Value fold_with_constant(Builder& b, const Inst& inst);
Value fold_variables(Builder& b, const Inst& inst);
/// Integer operations on B64, and Low, High and Pack of them.
Value fold_wide(Builder& b, const Inst& inst);
/// Only what is exact, and so the same under any floating-point environment of the caller's.
Value fold_float(Builder& b, const Inst& inst);

/// The host's own interpolation, for an InterpolateJ that completes it.
Value fold_interpolation(Builder& b, const Inst& inst);

/// What an integer operation gives on B32 operands; none where that is undefined, or for any other
/// operation. A comparison gives 0 or 1.
std::optional<u32> evaluate(Op op, const std::array<u32, 4>& args);
/// The same for B64 operands.
std::optional<u64> evaluate64(Op op, u64 x, u64 y);

}  // namespace relane::ir
