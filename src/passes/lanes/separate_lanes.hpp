// Turns a wave's function into one lane's: the lane run of docs/per-lane-proof.md.
//
// Requires: the wave form, in which find_dependence has found nothing with the same `live`.
// Guarantees: the lane form. A vote is the lane's own mask, a lane leaves a loop as soon as it is
// inactive, and inside a branch every mask that its condition decides is a constant.
//
//     if Any(m) { x = ... }   y = Select(m, x, old)      becomes      y = if m { x } else { old }
#pragma once

#include "analysis/independence.hpp"
#include "ir/builder.hpp"

namespace relane::passes {

/// Whether any operation names a lane or crosses lanes. If none does, there is nothing to separate.
bool speaks_of_waves(const ir::Function& function);

/// Lanes that may meet keep the wave form, and all but the votes that the proof took for their own.
ir::Function separate_lanes(const ir::Function& wave, ir::Liveness live,
                            analysis::Lanes lanes = analysis::Lanes::Apart);

/// The Or of a Bool or a B32 over the quad, in operations that a host has.
ir::Value any_in_quad(ir::Builder& b, ir::Value mask);

}  // namespace relane::passes
