#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"

namespace relane::ir {

/// Checks the contract of docs/ir.md: regions nest, phis stand beside their markers, each operand
/// is in scope, and types are those of the operation's row.
Result<void> verify(const Function& function);

}  // namespace relane::ir
