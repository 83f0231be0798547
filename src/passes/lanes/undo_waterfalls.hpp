// A descriptor has to be in scalar registers. Where each lane has its own, a compiler loops: it
// takes the first active lane's index, serves the lanes that share it, and repeats for the rest.
// Each lane is served once, with its own index, so by itself it needs no loop.
//
// Requires: the wave form.
// Guarantees: if the result passes the per-lane proof, its lanes do what the wave's did. It is not
// fit to run as a wave, since what was scalar may now differ between lanes.
//
//     loop { i = ReadFirst x; if x == i { y = sample[i]; leave } }      becomes      y = sample[x]
#pragma once

#include <optional>

#include "analysis/truth.hpp"
#include "ir/liveness.hpp"

namespace relane::passes {

/// None if there is no such loop.
std::optional<ir::Function> undo_waterfalls(const ir::Function& wave, const ir::Liveness& live,
                                            analysis::Truth& truth);

}  // namespace relane::passes
