// The guest's basic blocks, with calls inlined.
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "isa/instruction.hpp"
#include "lift/code_map.hpp"
#include "support/small_vector.hpp"

namespace relane::lift {

using BlockId = u32;
inline constexpr BlockId kNoBlock = ~0U;
/// Empty, and the target of no edge.
inline constexpr BlockId kEntryBlock = 0;

inline constexpr u32 kMaxInstructions = 1U << 18;
inline constexpr u32 kMaxCallDepth = 32;

enum class BlockExit : u8 {
  End,
  Goto,      ///< To next[0].
  Branch,    ///< The last instruction's condition: to next[0] if it holds, else to next[1].
  Indirect,  ///< The last instruction puts its target's offset in the selector; then as Goto.
  Select,    ///< Sets the selector to `value`; then as Goto.
  Dispatch,  ///< As Branch, on whether the selector equals `value`.
  Meet,      ///< A barrier; then as Branch, on whether any wave's selector differs from `value`.
};

struct Block {
  u32 first = 0;
  u32 count = 0;
  BlockExit exit = BlockExit::End;
  std::array<BlockId, 2> next{kNoBlock, kNoBlock};
  /// For an Indirect exit, its index in FlowGraph::jumps.
  u32 value = 0;
  /// Which selector the exit sets or tests. All indirect jumps share the first.
  u32 selector = 0;

  std::span<const BlockId> successors() const {
    return {next.data(), next[0] == kNoBlock ? 0U : next[1] == kNoBlock ? 1U : 2U};
  }
};

/// Where an indirect jump or call is: the offsets of the calls that lead to it, then its own.
using JumpSite = std::vector<u32>;

/// Where indirect jumps are believed to go. Lifting checks the beliefs and corrects them.
using JumpTargets = std::map<JumpSite, std::vector<u32>>;

struct IndirectJump {
  JumpSite site;
  /// Those that the graph has edges to; empty if it has none yet.
  std::vector<u32> targets;
  /// For a jump in a callee, where the call would go on.
  std::optional<u32> return_offset;
};

struct FlowGraph {
  SmallVector<isa::Instruction, 1> instructions;
  SmallVector<Block, 4> blocks;
  std::vector<IndirectJump> jumps;
  u32 selector_count = 1;

  std::span<const isa::Instruction> code_of(const Block& block) const {
    return std::span(instructions).subspan(block.first, block.count);
  }
  BlockId add(const Block& block) {
    blocks.push_back(block);
    return static_cast<BlockId>(blocks.size() - 1);
  }
  /// Blocks that go to `cases[i].second` if the selector is `cases[i].first`; the last is the
  /// default.
  BlockId add_dispatch(u32 selector, std::span<const std::pair<u32, BlockId>> cases);
};

/// Finds the code by following branches from `entry`, so data may lie between and after it.
Result<FlowGraph> find_blocks(CodeMap& code, u32 entry, const JumpTargets& targets);

/// Makes all waves of a workgroup meet at one barrier, in a loop that takes each to wherever it has
/// to go on. That is how hardware pairs barriers, and a wave that has ended keeps coming round.
void gather_barriers(FlowGraph& graph);

}  // namespace relane::lift
