// The lifter asks for the guest's denormals everywhere. This takes each request away again where
// the host meets it by itself, where no denormal can arise, or where nothing could tell:
//
//     %2 = FlushDenormal %1; %3 = FloatToS %2      becomes      %3 = FloatToS %1
//
// It works in place. What it leaves is for lower_denormals to do by hand.
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

void relax_denormals(ir::Function& function, const Host& host, Approximations& approximations);

}  // namespace relane::passes
