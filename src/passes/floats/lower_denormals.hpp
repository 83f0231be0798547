// Keeps or flushes denormals by hand, in ways that are right whatever the host does with them.
//
// Requires: relax_denormals has run, and division has been lowered.
// Guarantees: no operation asks for a treatment of denormals that the host does not give it.
//
//     FAdd x y flushes      becomes      FlushDenormal (FAdd x y)
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

ir::Function lower_denormals(const ir::Function& function, const Host& host,
                             const Approximations& approximations);

}  // namespace relane::passes
