// How long a pixel shader needs its helper lanes.
#pragma once

#include "ir/liveness.hpp"

namespace relane::analysis {

struct Helpers {
  ir::Value is_helper;
  /// The first branch or loop after the last use of the quad, or ~0 if they run to the end. They
  /// have no effect from there on, and without them the mask of live pixels folds away.
  u32 stop_at = ~0U;
  /// Whether a loop takes a vote of the quad. It may count on the quad having a pixel.
  bool votes_in_loop = false;
};

Helpers find_helpers(const ir::Function& function, const ir::Liveness& live);

}  // namespace relane::analysis
