#pragma once

#include "lift/flow/loop_forest.hpp"

namespace relane::lift {

/// Hardware is sure to fetch instructions that a shader has written only after an s_icache_inv.
/// This refuses one that may follow a store to memory, of its own wave or of one that it waits for.
Result<void> refuse_changing_code(const FlowGraph& graph, const LoopForest& forest);

}  // namespace relane::lift
