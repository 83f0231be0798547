// Does float arithmetic in integers, for a host that has no f64, or that may lose NaNs, infinities
// and the sign of zero.
//
// Requires: the steps of AMD's division have been lowered.
// Guarantees: no f64 operation is left. With `Softened::All`, what is left of f32 is conversions
// and functions, whose special cases lower_floats supplies.
//
//     FAbs x      becomes      And x 0x7fffffff
#pragma once

#include "ir/function.hpp"
#include "relane/host.hpp"
#include "support/approximations.hpp"

namespace relane::passes {

enum class Softened : u8 { Nothing, Doubles, All };

Softened floats_to_soften(const Host& host, const Approximations& approximations);
/// Without the behaviour that the other passes may no longer count on.
Host without_unsafe_floats(Host host, Softened which);

ir::Function soften_floats(ir::Function function, Softened which);

}  // namespace relane::passes
