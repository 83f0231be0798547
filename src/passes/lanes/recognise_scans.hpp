// Requires a function in its wave form. Finds the ladders of DPP, swizzle and lane reads by which
// guest code sums or scans integers across a wave, and puts a Reduce or a Scan in their place.
//
// It matches no idiom: for each lane it works out which lanes' values a result has combined, and
// looks for all of them, or for exactly those up to its own. Floats are left alone, as their order
// shows.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function recognise_scans(ir::Function wave);

}  // namespace relane::passes
