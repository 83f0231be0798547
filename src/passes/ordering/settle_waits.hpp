// Finds out what each of the guest's waits is for. Most only wait for a load, and go. One that
// waits for stores stays, since lanes may read each other's after it, and becomes a fence if a
// write that follows could tell another wave that they are done:
//
//     Store data; Wait; Atomic flag      becomes      Store data; Fence; Atomic flag
//
// It works in place, on a function that has just been lifted.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void settle_waits(ir::Function& function);

/// A read in a loop by which a wave may be waiting for another of its workgroup, in a shader whose
/// lanes may have to meet. Separate lanes meet by waiting for all waves, and could do so for ever.
ir::Value find_poll_among_stores(const ir::Function& function);

}  // namespace relane::passes
