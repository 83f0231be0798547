// Some instructions steer a wave though they are no branches. These make blocks for them.
#pragma once

#include "lift/context.hpp"
#include "lift/flow/flow_graph.hpp"

namespace relane::lift {

struct HiddenBranches {
  /// Something may set MODE's VSKIP.
  bool skips_vectors = false;
  bool kills = false;
  bool counts_in_order = false;
};

HiddenBranches find_hidden_branches(const FlowGraph& graph);

/// Puts each run of vector instructions behind a test of VSKIP.
void branch_round_vectors(FlowGraph& graph);
/// Ends a block at each s_setkill that ends its wave.
void end_at_kills(FlowGraph& graph);

/// Makes all waves of a workgroup meet at one barrier, in a loop that takes each to wherever it has
/// to go on. That is how hardware pairs barriers, and a wave that has ended keeps coming round.
///
/// Waves come there before a ds_ordered_count too. The first that is waiting for one goes on alone,
/// and a barrier of the guest's opens only when none is.
void gather_barriers(FlowGraph& graph);
/// What a block that ends in BlockExit::TakeTurns makes of the barrier's selector.
ir::Value take_turns(Context& context, ir::Value selector);

}  // namespace relane::lift
