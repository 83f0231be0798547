#pragma once

#include "ir/liveness.hpp"

namespace relane::resources {

/// What `resolve` can work out: integer arithmetic, selects and scalar loads on user data and the
/// code's address.
struct KnownValues {
  /// Nonzero for each such value, constants included.
  ir::ValueMap<u8> map;
  /// Those that are no constants, in order.
  SmallVector<ir::Value> derived;
  /// The values that are not known, but may have one of `derived` for an operand.
  SmallVector<ir::Value> users;
};

KnownValues find_known_values(const ir::Function& function, const ir::Liveness& live);

/// Whether a Compute or Compute64 operation can do what `inst` does.
bool is_computable(const ir::Function& function, const ir::Inst& inst);

/// The operand that `inst` merely passes on when that operand is the same in every lane and every
/// trip of a loop; or none.
ir::Value passed_operand(const ir::Function& function, const ir::Inst& inst);

/// A Load operation adds two numbers itself, which saves an operation for nearly every load. The
/// second may be none.
inline std::array<ir::Value, 2> split_address(const ir::Function& function, ir::Value address) {
  const ir::Inst& inst = function[address];
  if (inst.op == ir::Op::Add) return {inst.args[0], inst.args[1]};
  return {address};
}

}  // namespace relane::resources
