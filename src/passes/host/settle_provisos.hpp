// Meets each Proviso: by an approximation that the caller allows, by running a dispatch's
// workgroups in order, or else by a refusal that names the approximation. On a host with no clock,
// it also makes time pass by a step at each reading.
//
// Requires: the wave or lane form, with no routines.
// Guarantees: no Proviso is left. Where order matters, the host's first workgroup runs all of the
// guest's, one after another, so that none ever waits for another and nothing can deadlock.
//
//     body      becomes      If first group: Loop over groups: body, Barrier
#pragma once

#include "ir/function.hpp"
#include "relane/error.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

/// `is_dispatch` says that the function is the guest's own compute shader.
Result<ir::Function> settle_provisos(ir::Function function, bool is_dispatch, const Host& host,
                                     Approximations& approximations);

}  // namespace relane::passes
