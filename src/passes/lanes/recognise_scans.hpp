// Puts a Reduce or a Scan in the place of each ladder that sums or scans integers across a wave.
//
// Requires: the wave form, for a host that has subgroup arithmetic and no idle invocations.
// Guarantees: each value is what it was. Floats are left alone, since their order shows.
//
//     for d in 1, 2, 4, 8, 16, 32: x = x + Shuffle x (lane ^ d)      becomes      Reduce Add x
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function recognise_scans(ir::Function wave);

}  // namespace relane::passes
