// Requires a function in its wave form whose lanes are independent (analysis/independence.hpp).
// Gives one for a single lane: a vote becomes the lane's own mask, so that
//
//     if Any(m) { x = ... }   y = Select(m, x, old)      becomes      y = if m { x } else { old }
//
// and inside a branch every mask that its condition decides is a constant.
#pragma once

#include "ir/builder.hpp"
#include "ir/liveness.hpp"

namespace relane::passes {

/// If not, the function is one lane's as it stands.
bool speaks_of_waves(const ir::Function& function);

ir::Function separate_lanes(const ir::Function& wave, ir::Liveness live);

/// The Or of a Bool or a B32 over the quad, in operations that a host has.
ir::Value any_in_quad(ir::Builder& b, ir::Value mask);

}  // namespace relane::passes
