#pragma once

#include "ir/builder.hpp"
#include "support/approximations.hpp"

namespace relane::ir {

/// `value`, for a use that is exact only with more work or not at all. It counts only if it is
/// live, and `settle_provisos` does that work unless the caller allows `approximation`.
inline Value with_proviso(Builder& b, Approximation approximation, Value value) {
  return b.op_imm(Op::Proviso, static_cast<u32>(approximation), value);
}

}  // namespace relane::ir
