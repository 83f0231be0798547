#pragma once

#include "ir/function.hpp"

namespace relane::usc {

/// Spells out, in simpler IR, the operations that no group does.
ir::Function expand_operations(const ir::Function& function);

}  // namespace relane::usc
