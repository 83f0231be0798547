// Spells out the float operations that a host lacks or is not bound to get right: Fma, signed zeros
// in FMin, FMax and Saturate, f16 conversions, and the special cases of functions.
//
// Requires: division and denormals have been lowered.
// Guarantees: each float operation gives the IR's result on `host`. No FlushDenormal or
// FloatToHalfRtz is left.
//
//     Saturate x      becomes      Select (0 < x) (FMin x 1) 0
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"

namespace relane::passes {

bool has_floats_to_lower(const ir::Function& function, const Host& host);
ir::Function lower_floats(const ir::Function& function, const Host& host);

}  // namespace relane::passes
