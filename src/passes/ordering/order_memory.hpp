// Does for buffers, pointers and images what keep_lock_step does for LDS.
//
// Requires: a specialised function, whose waits have been settled.
// Guarantees: no Wait is left. A barrier stands between two accesses by which lanes of a wave may
// pass data, as docs/waves.md lists them, unless `unordered-lanes` is allowed. A divergent branch
// or loop that would hold a barrier is if-converted, so that every lane reaches it.
//
//     Store [4 * id]; Wait; Load [252 - 4 * id]      becomes      Store; Barrier; Load
#pragma once

#include "ir/function.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

ir::Function order_memory(ir::Function function, Approximations& approximations);

}  // namespace relane::passes
