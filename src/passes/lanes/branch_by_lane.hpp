// Where a subgroup holds a whole wave, one lane to an invocation, a branch needs a vote only if
// lanes meet inside it. Every other becomes the lane's own, if the per-lane proof allows.
//
// Requires: the wave form, with every lane launched and its barriers in place.
// Guarantees: the wave form, with the same effects.
//
//     if Any(m) { Store m x }   y = Reduce x      becomes      if m { Store x }   y = Reduce x
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

ir::Function branch_by_lane(ir::Function wave);

}  // namespace relane::passes
