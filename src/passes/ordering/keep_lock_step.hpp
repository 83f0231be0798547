// The lanes of a wave run in lock-step, so one may read from LDS or GDS what another wrote an
// instruction earlier, with no barrier. This adds the barriers that a host needs for that.
//
// Requires: the wave form or the lane form, as each function says.
// Guarantees: a barrier stands between any two accesses, one of them a write, unless they commute
// or are shown to touch different bytes in different lanes of a wave.
//
//     Store [4 * id]; Load [252 - 4 * id]      becomes      Store; Barrier; Load
#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"

namespace relane::passes {

/// For the wave form, in which a barrier for the wave can stand anywhere.
ir::Function keep_lock_step_in_waves(ir::Function function);

/// For separate lanes, which can meet only where the whole workgroup is. With `may_flatten`, a
/// barrier that is needed elsewhere may be left for converge_barriers. Otherwise the error's offset
/// is that of the access that needs it.
Result<ir::Function> keep_lock_step_in_groups(ir::Function function, bool may_flatten = false);

}  // namespace relane::passes
