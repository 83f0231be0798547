#include "lift/flow/structurize.hpp"

#include <gtest/gtest.h>

#include <random>
#include <utility>

namespace relane::lift {
namespace {

FlowGraph random_graph(std::mt19937& random, u32 size) {
  FlowGraph graph;
  graph.add({.exit = BlockExit::Goto, .next = {1, kNoBlock}});
  const auto any_block = [&] { return static_cast<BlockId>(1 + random() % size); };
  for (u32 id = 1; id <= size; ++id) {
    if (id == size || random() % 10 == 0) {
      graph.add({});
    } else {
      // Meet stands for a branch that needs no instruction.
      graph.add({.exit = BlockExit::Meet,
                 .next = {random() % 3 == 0 ? any_block() : id + 1, any_block()}});
    }
  }
  return graph;
}

/// Follows edges with branches decided by a seed, and notes the original blocks that it passes.
struct Traveller {
  const FlowGraph& graph;
  u32 original_blocks;
  std::mt19937 choices;
  std::vector<BlockId> trace;
  u32 selector = 0;

  bool is_tired() const { return trace.size() >= 200; }
  BlockId leave(BlockId id) {
    const Block& block = graph.blocks[id];
    if (id < original_blocks && !is_tired()) trace.push_back(id);
    if (block.exit == BlockExit::Select) selector = block.value;
    if (block.exit == BlockExit::Dispatch) return block.next[selector == block.value ? 0 : 1];
    if (block.exit == BlockExit::Bisect) return block.next[selector < block.value ? 0 : 1];
    return block.next[block.exit == BlockExit::Meet ? choices() % 2 : 0];
  }
};

void run_statements(const Structure& structure, const LoopForest& forest, Traveller& traveller) {
  using Kind = Statement::Kind;
  const auto& statements = structure.statements;
  std::vector<u8> flags(structure.flag_count);
  const auto partner = [&](size_t i, int direction, Kind inward, Kind outward, Kind also) {
    for (u32 depth = 0;;) {
      const Kind kind = statements[i += direction].kind;
      if (depth == 0 && (kind == outward || kind == also)) return i;
      depth += kind == inward ? 1 : kind == outward ? -1 : 0;
    }
  };
  for (size_t i = 0; i < statements.size() && !traveller.is_tired(); ++i) {
    const auto [kind, block, live] = statements[i];
    if (kind == Kind::Block) {
      const BlockId next = traveller.leave(block);
      if (next == kNoBlock) continue;
      const bool back = forest.places[next].rank <= forest.places[block].rank;
      const u32 flag = (back ? structure.repeat_flag : structure.reach_flag)[next];
      if (flag != kNoFlag) flags[flag] = 1;
    } else if (kind == Kind::Else ||
               (kind == Kind::If && std::exchange(flags[structure.reach_flag[block]], 0) == 0)) {
      i = partner(i, 1, Kind::If, Kind::EndIf, Kind::Else);
    } else if (kind == Kind::EndLoop &&
               std::exchange(flags[structure.repeat_flag[block]], 0) != 0) {
      i = partner(i, -1, Kind::EndLoop, Kind::Loop, Kind::Loop);
    }
  }
}

void expect_same_paths(const FlowGraph& original) {
  FlowGraph graph = original;
  const LoopForest forest = find_loops(graph);
  const Structure structure =
      structurize(graph, forest, {SmallVector<ScalarSet>(graph.blocks.size())});
  u32 depth = 0;
  for (const Statement& statement : structure.statements) {
    if (statement.kind == Statement::Kind::If || statement.kind == Statement::Kind::Loop) ++depth;
    if (statement.kind == Statement::Kind::EndIf || statement.kind == Statement::Kind::EndLoop)
      --depth;
    ASSERT_LE(depth, kMaxNesting);
  }
  const auto size = static_cast<u32>(original.blocks.size());
  for (u32 seed = 0; seed < 8; ++seed) {
    Traveller direct{original, size, std::mt19937(seed)};
    for (BlockId at = kEntryBlock; at != kNoBlock && !direct.is_tired();) at = direct.leave(at);
    Traveller structured{graph, size, std::mt19937(seed)};
    run_statements(structure, forest, structured);
    ASSERT_EQ(structured.trace, direct.trace);
  }
}

TEST(Structurize, TakesTheSamePathsAsAnyGraph) {
  for (u32 seed = 0; seed < 1500 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    expect_same_paths(random_graph(random, 2 + seed % 30));
  }
}

TEST(Structurize, KeepsLargeTanglesShallow) {
  for (u32 seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    expect_same_paths(random_graph(random, 100 + 20 * seed));
  }
}

TEST(Structurize, KeepsALongChainOfEarlyExitsShallow) {
  constexpr u32 kExits = 3000;
  FlowGraph graph;
  graph.add({.exit = BlockExit::Goto, .next = {1, kNoBlock}});
  for (u32 id = 1; id < kExits; ++id)
    graph.add({.exit = BlockExit::Meet, .next = {kExits, id + 1}});
  graph.add({});
  expect_same_paths(graph);
}

}  // namespace
}  // namespace relane::lift
