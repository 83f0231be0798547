// Lays a guest wave over host invocations, each of which holds `shape.slots()` of its lanes.
//
// Requires: the wave form, with its memory accesses confined.
// Guarantees: the host form. Each instruction is repeated for each slot in which its operands
// differ, branches stay those of the whole wave, and cross-lane operations go through the subgroup
// or the quad. Where that would be large, stretches of code become loops over the slots instead.
//
// For a wave of 64 lanes on 32 invocations:
//
//     y = Add x 1; c = Any m      becomes      y0 = Add x0 1; y1 = Add x1 1; c = Any (Or m0 m1)
#pragma once

#include "ir/function.hpp"
#include "passes/lanes/host_lanes.hpp"

namespace relane::passes {

ir::Function spread_lanes(const ir::Function& wave, const WaveShape& shape);

}  // namespace relane::passes
