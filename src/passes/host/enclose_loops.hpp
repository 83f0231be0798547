#pragma once

#include "ir/function.hpp"

namespace relane::passes {

/// Whether a loop within a branch may be the first to use a uniform buffer's descriptor.
bool may_leak_descriptors(const ir::Function& function);

/// Puts each loop that lies within a branch in an `if` of its own, which is always taken.
ir::Function enclose_loops(const ir::Function& source);

}  // namespace relane::passes
