// A derivative needs all four lanes of its quad, active or not. So the branches and loops around
// one go by a vote of the quad, and only the rest of a pixel shader is left to each lane.
//
// Requires: the wave form.
// Guarantees: what the function does when a quad is a wave. No region around an operation on the
// quad has an `Any` in its condition, or lanes that leave it one by one.
//
//     if Any(m) { sample }      becomes      if QuadAny(m) { sample }
//
// What is the same throughout the quad, such as a flat input, needs no vote and no ReadFirst.
#pragma once

#include <optional>

#include "analysis/truth.hpp"
#include "ir/liveness.hpp"

namespace relane::passes {

/// None if there is nothing to change. Values keep their ids, so `live` serves the result too.
std::optional<ir::Function> keep_quads_together(const ir::Function& wave, const ir::Liveness& live,
                                                analysis::Truth& truth);

}  // namespace relane::passes
