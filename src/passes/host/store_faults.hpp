// Turns each Fault into an atomic and three stores on the fault buffer, for a back end that has no
// code of its own for them. Requires direct addressing, so that each kind has one record.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function store_faults(ir::Function function);

}  // namespace relane::passes
