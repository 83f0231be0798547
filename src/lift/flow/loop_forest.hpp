#pragma once

#include "lift/flow/flow_graph.hpp"

namespace relane::lift {

/// The order, dominators and loops of a graph's reachable blocks. A loop is named by its header.
struct LoopForest {
  struct Place {
    /// In reverse postorder.
    u32 rank = 0;
    BlockId dominator = kNoBlock;
    /// The innermost loop that holds the block; a header's is its own.
    BlockId loop = kNoBlock;
    /// For a header: the loop around its own.
    BlockId outer_loop = kNoBlock;
    /// How many loops hold the block.
    u32 depth = 0;
    /// How many edges lead here, back edges aside.
    u32 forward_edges = 0;
    /// It lies on a way out of its loop, and never leads back to the header.
    bool is_break = false;
  };

  SmallVector<BlockId> order;
  SmallVector<Place> places;
  bool has_loops = false;
  /// The greatest depth of any place.
  u32 depth = 0;

  bool is_header(BlockId block) const { return places[block].loop == block; }
  bool holds(BlockId header, BlockId block) const {
    BlockId loop = places[block].loop;
    while (loop != kNoBlock && loop != header) loop = places[loop].outer_loop;
    return loop == header;
  }
};

/// Untangles the graph first, if a loop has several entries or loops nest too deep.
LoopForest find_loops(FlowGraph& graph);

}  // namespace relane::lift
