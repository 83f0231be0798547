// Finds the ladders of DPP, swizzles and lane reads by which guest code sums or scans integers
// across a wave, and puts a Reduce or a Scan in their place.
//
// Requires: the wave form, for a host that has subgroup arithmetic and no idle invocations.
// Guarantees: each value is what it was. Floats are left alone, since their order shows.
//
//     for d in 1, 2, 4, 8, 16, 32: x = x + Shuffle x (lane ^ d)      becomes      Reduce Add x
//
// It matches no idiom: for each lane it works out which lanes' values a result has combined, and
// looks for all of them, or for exactly those up to its own.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function recognise_scans(ir::Function wave);

}  // namespace relane::passes
