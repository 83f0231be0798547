// Arranges a graph as nested ifs and do-while loops, with no break and no goto.
//
// Requires: a reducible graph whose loops nest at most kMaxLoopDepth deep, as find_loops leaves it.
// Guarantees: each reachable block appears once, the blocks run in the order in which the graph
// would run them, and regions nest no deeper than kMaxNesting.
//
// Blocks come in the order of the dominator tree. Taking an edge sets its target's flag, and a
// block that control may have to pass by stands in an `if` on that flag:
//
//     A -> B, C;  B -> C      becomes      A; if (flag B) { B }  C
//
// A back edge sets a flag that its loop tests at the bottom, so an edge out of a loop simply skips
// the rest of the body. The lifter keeps flags in SSA, where most fold into a branch's condition.
#pragma once

#include "lift/flow/flow_facts.hpp"

namespace relane::lift {

inline constexpr u32 kNoFlag = ~0U;
/// Of ifs and loops together. Later passes add a few levels, and lavapipe 22.3 is silently wrong
/// past 80. Blocks that would lie deeper stand side by side, each behind its flag.
inline constexpr u32 kMaxNesting = 56;

/// A basic block, or a marker that opens or closes a region.
struct Statement {
  enum class Kind : u8 { Block, If, Else, EndIf, Loop, EndLoop };

  Kind kind = Kind::Block;
  /// The block itself, or the first block of an If or a loop.
  BlockId block = kNoBlock;
  /// For the end of an arm or a loop: the scalar registers that control may go on to read, or none
  /// at all if the wave can only end. For an If: those that may be read if its first arm is
  /// skipped.
  ScalarSet live;
};

struct Structure {
  SmallVector<Statement, 1> statements;
  /// For each block, the flag that says it is next; kNoFlag where nothing asks.
  SmallVector<u32> reach_flag;
  /// For each header, the flag that its back edges set.
  SmallVector<u32> repeat_flag;
  u32 flag_count = 0;
};

Structure structurize(const FlowGraph& graph, const LoopForest& forest, const FlowFacts& facts);

}  // namespace relane::lift
