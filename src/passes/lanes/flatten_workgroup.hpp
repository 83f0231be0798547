// Lays a workgroup out along x, if it is too large for the host in y or z.
//
// Requires: the lane or host form.
// Guarantees: the workgroup is within the host's limits in y and z, and each thread has the index
// and the ids that it had.
//
//     LocalId z      becomes, in a group of 2 by 1 by 128,      LocalIndex / 2 % 128
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

ir::Function flatten_workgroup(ir::Function function, const Host& host);

}  // namespace relane::passes
