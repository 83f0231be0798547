// Works round a fault of Mesa 26's lavapipe, which reuses after a loop a descriptor that it fetched
// inside. It then keeps the descriptor for each lane, and a load that no lane makes goes through
// the first lane's copy, which is garbage if that lane never entered the loop. It reuses nothing
// from inside an `if`.
//
// Requires: the lane or host form.
// Guarantees: each loop within a branch has an `if` of its own, which is always taken.
//
//     if c { loop }      becomes      if c { if (true, but not plainly so) { loop } }
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

/// Whether a loop within a branch may be the first to use a uniform buffer's descriptor.
bool may_leak_descriptors(const ir::Function& function);

ir::Function enclose_loops(const ir::Function& source);

}  // namespace relane::passes
