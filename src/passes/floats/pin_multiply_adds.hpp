// Two passes that mark FMads as exact, so that they round twice whatever the host or the caller
// would allow. Both work in place.
//
// Requires: for pin_positions, that no position is worked out in a routine.
// Guarantees: only flags change.
//
//     FMad x y z      becomes      FMad x y z exact
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void pin_multiply_adds(ir::Function& function);

/// Only those that a position depends on, so that two shaders agree on a vertex.
void pin_positions(ir::Function& function);

}  // namespace relane::passes
