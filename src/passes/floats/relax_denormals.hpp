// The lifter asks for the guest's treatment of denormals everywhere. This takes each request away
// where the host meets it by itself, where no denormal can arise, or where no user could tell.
//
// Requires: a function without routines. It works in place.
// Guarantees: results are the same, unless `host-denormals` is allowed. The header says what the
// function now expects of the host, and whether lower_denormals has work.
//
//     FloatToS (FlushDenormal x)      becomes      FloatToS x
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

void relax_denormals(ir::Function& function, const Host& host, Approximations& approximations);

}  // namespace relane::passes
