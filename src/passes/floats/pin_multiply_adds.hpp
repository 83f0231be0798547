// Marks FMads as exact, so that they round twice whatever the host or the caller would allow.
// Both work in place.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void pin_multiply_adds(ir::Function& function);

/// Only those that a position depends on, so that two shaders agree on a vertex.
void pin_positions(ir::Function& function);

}  // namespace relane::passes
