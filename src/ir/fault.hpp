#pragma once

#include "ir/builder.hpp"
#include "relane/faults.hpp"

namespace relane::ir {

/// Records a fault of the current guest instruction in the lanes where `predicate` holds. `value`
/// is a B32 or a B64.
inline void report_fault(Builder& b, FaultKind kind, Value predicate, Value value) {
  if (predicate == Builder::kFalse) return;
  const bool wide = b.type_of(value) == kB64;
  const Value low = wide ? b.low(value) : value;
  const Value high = wide ? b.high(value) : b.constant(0);
  b.make({.op = Op::Fault, .imm = static_cast<u32>(kind), .args = {predicate, low, high}});
}

}  // namespace relane::ir
