#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"

namespace relane::ir {

/// Checks the contract of docs/ir.md: regions nest, phis stand beside their markers, each operand
/// is in scope, types are those of the operation's row, and the code suits the header.
Result<void> verify(const Function& function);

/// The last of those alone, for a function that has passed the others.
Result<void> verify_header(const Function& function);

}  // namespace relane::ir
