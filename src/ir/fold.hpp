#pragma once

#include <optional>
#include <span>

#include "ir/builder.hpp"

namespace relane::ir {

/// A simpler value equal to the pure instruction `inst`, or none. Every rule keeps the type and
/// moves towards fewer or older operands, so folding ends.
Value fold(Builder& b, const Inst& inst);

/// The share of `fold` for selects, pairs, vectors and wave operations.
Value fold_structure(Builder& b, const Inst& inst);

/// The host's own interpolation, for an InterpolateJ that completes it.
Value fold_interpolation(Builder& b, const Inst& inst);

/// What an integer operation gives on B32 operands; none where that is undefined, or for any other
/// operation. A comparison gives 0 or 1.
std::optional<u32> evaluate(Op op, const std::array<u32, 4>& args);

}  // namespace relane::ir
