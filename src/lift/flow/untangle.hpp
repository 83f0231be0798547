#pragma once

#include "lift/flow/flow_graph.hpp"

namespace relane::lift {

inline constexpr u32 kMaxLoopDepth = 20;

/// Gives each loop that has several entries a dispatch block as its one header. Where loops would
/// nest deeper than kMaxLoopDepth, the inner ones become trips of one such loop.
void untangle_loops(FlowGraph& graph);

}  // namespace relane::lift
