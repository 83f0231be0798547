// Gives each lane back the atomic that a compiler made once for the whole wave.
//
// Requires: the wave form.
// Guarantees: the same effects and results, given that the lanes of an atomic go in order. Any
// other use of the first lane's result reads across lanes, and so fails the per-lane proof.
//
//     if first(m) { r = Atomic Add count(m) }   x = ReadFirst r + count_below(m)
//
// becomes `if m { x = Atomic Add 1 }`.
#pragma once

#include <optional>

#include "analysis/truth.hpp"
#include "ir/liveness.hpp"

namespace relane::passes {

/// None if there is no such atomic.
std::optional<ir::Function> split_atomics(const ir::Function& wave, const ir::Liveness& live,
                                          analysis::Truth& truth);

}  // namespace relane::passes
