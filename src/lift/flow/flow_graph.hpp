// The guest's basic blocks, with calls inlined.
#pragma once

#include <array>
#include <span>
#include <utility>

#include "isa/instruction.hpp"
#include "lift/flow/code_map.hpp"
#include "lift/jumps/jump_targets.hpp"
#include "support/small_vector.hpp"

namespace relane::lift {

using BlockId = u32;
inline constexpr BlockId kNoBlock = ~0U;
/// Empty, and the target of no edge.
inline constexpr BlockId kEntryBlock = 0;

/// What dispatch blocks test. A jump and the entry to a loop can share one, since each sets it
/// right before its dispatch.
enum class Selector : u8 { Target, Barrier };

enum class BlockExit : u8 {
  End,
  Goto,         ///< To next[0].
  Branch,       ///< The last instruction's condition: to next[0] if it holds, else to next[1].
  Indirect,     ///< The last instruction puts its target's offset in the selector; then as Goto.
  Astray,       ///< Reports that the jump at offset `value` went to no known target; then as Goto.
  Select,       ///< Sets the selector to `value`; then as Goto.
  Dispatch,     ///< As Branch, on whether the selector equals `value`.
  Bisect,       ///< As Branch, on whether the selector is below `value`.
  Meet,         ///< A barrier; then as Branch, on whether any wave's selector differs from `value`.
  TakeTurns,    ///< Decides which waves go on from a meeting; then as Goto.
  SkipVectors,  ///< As Branch, on MODE's VSKIP.
};

struct Block {
  u32 first = 0;
  u32 count = 0;
  BlockExit exit = BlockExit::End;
  std::array<BlockId, 2> next{kNoBlock, kNoBlock};
  u32 value = 0;
  Selector selector = Selector::Target;

  bool dispatches() const { return exit == BlockExit::Dispatch || exit == BlockExit::Bisect; }
  std::span<const BlockId> successors() const {
    return {next.data(), next[0] == kNoBlock ? 0U : next[1] == kNoBlock ? 1U : 2U};
  }
};

struct FlowGraph {
  SmallVector<isa::Instruction, 1> instructions;
  SmallVector<Block, 4> blocks;
  /// Of all the instructions but plain ones.
  isa::Repertoire repertoire;

  std::span<const isa::Instruction> code_of(const Block& block) const {
    return std::span(instructions).subspan(block.first, block.count);
  }
  BlockId add(const Block& block) {
    blocks.push_back(block);
    return static_cast<BlockId>(blocks.size() - 1);
  }
  /// Blocks that go to `cases[i].second` if the selector is `cases[i].first`, which ascend. Without
  /// `otherwise`, the selector must be among them.
  BlockId add_dispatch(Selector selector, std::span<const std::pair<u32, BlockId>> cases,
                       BlockId otherwise = kNoBlock);
};

/// Finds the code by following branches from the entry, so data may lie between and after it.
Result<FlowGraph> find_blocks(CodeMap& code, const Shader& shader, const isa::Launch& launch);

}  // namespace relane::lift
