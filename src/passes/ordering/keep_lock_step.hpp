// The lanes of a wave run in lock-step, so one may read from LDS or GDS what another wrote an
// instruction earlier, with no barrier. This adds barriers between accesses that may conflict:
//
//     Store [4 * id]; Load [252 - 4 * id]      becomes      Store; Barrier; Load
//
// It leaves alone accesses that are shown to touch different bytes in different lanes of a wave.
#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"

namespace relane::passes {

/// For the wave form, in which a barrier for the wave can stand anywhere.
ir::Function keep_lock_step_in_waves(ir::Function function);

/// For separate lanes, which can meet only where the whole workgroup is. The error's offset is that
/// of an access that would need a barrier elsewhere.
Result<ir::Function> keep_lock_step_in_groups(ir::Function function);

}  // namespace relane::passes
