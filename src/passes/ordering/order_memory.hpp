// What keep_lock_step does for LDS, for buffers, pointers and images. It adds a barrier between two
// accesses by which lanes of a wave may pass data:
//
//     Store [4 * id]; Wait; Load [252 - 4 * id]      becomes      Store; Barrier; Load
//
// A barrier that has to stand inside a divergent branch or loop turns that into predicates, so that
// every lane reaches it.
//
// Requires: a specialised function. Guarantees: no Wait is left.
#pragma once

#include "ir/function.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

ir::Function order_memory(ir::Function function, Approximations& approximations);

}  // namespace relane::passes
