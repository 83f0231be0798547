// What the lifter has to know about registers before it gets to the code that decides it.
#pragma once

#include <map>

#include "isa/register_use.hpp"
#include "lift/flow/loop_forest.hpp"

namespace relane::lift {

using isa::ScalarSet;

struct LoopFacts {
  isa::RegisterSet written;
  /// Scalar registers that EXEC is computed from.
  ScalarSet steering;
  /// Scalar registers that may hold a lane mask at the header.
  ScalarSet masks;
  /// What holds the active lanes at the header. Where `continue` leaves EXEC in any state, the
  /// header begins by copying another mask to it.
  u32 active_lanes = isa::kExecLo;
  /// Whether a trip has to hand the selectors on.
  bool dispatches = false;
  /// Whether some exit or back edge depends on which lanes are left.
  bool tests_lanes = false;
};

struct FlowFacts {
  /// For each block, the scalar registers that may be read before they are written.
  SmallVector<ScalarSet> live;
  /// For each header.
  std::map<BlockId, LoopFacts> loops;
};

FlowFacts find_flow_facts(const FlowGraph& graph, const LoopForest& forest, u32 wave_size);

}  // namespace relane::lift
