// Finds out what each of the guest's waits is for. It works in place.
//
// Requires: a function that has just been lifted.
// Guarantees: a wait that is only for a load is gone. One for stores stays, since lanes may read
// each other's after it, or is a Fence if a later write could tell another wave that they are done.
//
//     Store data; Wait; Atomic flag      becomes      Store data; Fence; Atomic flag
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void settle_waits(ir::Function& function);

/// A read by which a loop may spin until another wave of the workgroup acts, in a shader that also
/// writes memory. The lane form orders such writes by workgroup barriers, which could then
/// deadlock.
ir::Value find_poll_among_stores(const ir::Function& function);
/// The same for a read of LDS or GDS, if barriers are to be `added` before those instructions.
ir::Value find_poll_of_share(const ir::Function& function, const ir::ValueMap<u8>& added);

}  // namespace relane::passes
