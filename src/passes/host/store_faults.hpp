// Writes faults to the fault buffer, for a back end that has no code of its own for them.
//
// Requires: direct addressing, so that each kind of fault has one record.
// Guarantees: no Fault is left. The first lane to claim a record fills it in.
//
//     Fault p value      becomes      first = p && Swap [record] kind == 0; Store first offset,
//     value
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function store_faults(ir::Function function);

}  // namespace relane::passes
