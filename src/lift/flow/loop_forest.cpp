#include "lift/flow/loop_forest.hpp"

#include <algorithm>
#include <utility>

#include "isa/register_use.hpp"
#include "lift/flow/untangle.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

/// What does that is for all the lanes that entered a loop, and so comes after it.
bool restores_exec(std::span<const isa::Instruction> code) {
  for (const isa::Instruction& instruction : code) {
    isa::RegisterSet written;
    isa::add_writes(instruction, 64, written);
    if (written.has(isa::kExecLo)) return instruction.info().family == isa::Family::ScalarAlu;
  }
  return false;
}

class LoopFinder {
 public:
  explicit LoopFinder(const FlowGraph& graph) : graph_(graph) {
    forest_.places.resize(graph.blocks.size());
    order_blocks();
    list_predecessors();
  }

  /// False if some loop has several entries.
  bool find_natural_loops() {
    SmallVector<BlockId> outermost(graph_.blocks.size(), kNoBlock);
    for (size_t i = forest_.order.size(); i-- > 0;) {
      if (!collect_loop(forest_.order[i], outermost)) return false;
    }
    return true;
  }

  LoopForest finish() {
    ancestry_.assign(graph_.blocks.size(), {});
    for (const BlockId block : std::span(forest_.order).subspan(1)) {
      LoopForest::Place& place = forest_.places[block];
      const BlockId around = forest_.is_header(block) ? place.outer_loop : place.loop;
      place.depth = (around == kNoBlock ? 0 : forest_.places[around].depth) +
                    (forest_.is_header(block) ? 1 : 0);
      forest_.depth = std::max(forest_.depth, place.depth);
      for (const BlockId from : predecessors(block)) {
        if (rank(from) >= rank(block)) continue;
        ++place.forward_edges;
        place.dominator =
            place.dominator == kNoBlock ? from : common_dominator(place.dominator, from);
      }
      const Ancestry& parent = ancestry_[place.dominator];
      const Ancestry& further = ancestry_[parent.leap];
      const bool doubles =
          parent.level - further.level == further.level - ancestry_[further.leap].level;
      ancestry_[block] = {parent.level + 1, doubles ? further.leap : place.dominator};
    }
    if (forest_.has_loops)
      std::ranges::for_each(forest_.order, [&](BlockId id) { adopt_break(id); });
    return std::move(forest_);
  }

 private:
  /// In the dominator tree. Leaps have the lengths of a skew-binary number's digits, so any
  /// ancestor is a logarithmic number of steps away.
  struct Ancestry {
    u32 level = 0;
    BlockId leap = kEntryBlock;
  };

  u32 rank(BlockId block) const { return forest_.places[block].rank; }
  std::span<const BlockId> predecessors(BlockId block) const {
    return std::span(edges_).subspan(first_edge_[block],
                                     first_edge_[block + 1] - first_edge_[block]);
  }

  /// In `if (c) { x = 1; break; }` the assignment is outside the natural loop. Left there, it would
  /// need a flag for how the loop ended, and the wave's flag is not each lane's.
  void adopt_break(BlockId first) {
    constexpr size_t kLongestBreak = 8;
    const LoopForest::Place& start = forest_.places[first];
    if (predecessors(first).size() != 1) return;
    const BlockId loop = forest_.places[start.dominator].loop;
    const BlockId outside = start.loop;
    if (loop == kNoBlock || forest_.places[loop].outer_loop != outside) return;
    SmallVector<BlockId> members{first};
    const auto is_member = [&](BlockId id) { return std::ranges::count(members, id) != 0; };
    for (size_t i = 0; i < members.size(); ++i) {
      const Block& block = graph_.blocks[members[i]];
      if (i == kLongestBreak || block.successors().empty() ||
          (block.exit != BlockExit::Goto && block.exit != BlockExit::Branch)) {
        return;
      }
      for (const BlockId next : block.successors()) {
        const LoopForest::Place& place = forest_.places[next];
        if (place.rank <= rank(members[i])) return;
        if (is_member(place.dominator)) {
          if (place.loop != outside) return;
          if (!is_member(next)) members.push_back(next);
        } else if (forest_.places[place.dominator].loop != loop) {
          return;
        }
      }
    }
    if (restores_exec(graph_.code_of(graph_.blocks[first]))) return;
    for (const BlockId member : members) {
      LoopForest::Place& place = forest_.places[member];
      place.loop = loop;
      ++place.depth;
      place.is_break = true;
    }
  }

  void order_blocks() {
    SmallVector<u8> next_successor(graph_.blocks.size(), 0);
    SmallVector<u8> seen(graph_.blocks.size(), 0);
    SmallVector<BlockId> path{kEntryBlock};
    forest_.order.reserve(graph_.blocks.size());
    while (!path.empty()) {
      const BlockId block = path.back();
      const auto successors = graph_.blocks[block].successors();
      if (next_successor[block] == successors.size()) {
        forest_.order.push_back(block);
        path.pop_back();
      } else if (const BlockId next = successors[next_successor[block]++]; seen[next] == 0) {
        seen[next] = 1;
        path.push_back(next);
      }
    }
    std::reverse(forest_.order.begin(), forest_.order.end());
    for (u32 i = 0; i < forest_.order.size(); ++i) forest_.places[forest_.order[i]].rank = i;
  }

  void list_predecessors() {
    first_edge_.assign(graph_.blocks.size() + 1, 0);
    for (const BlockId block : forest_.order) {
      for (const BlockId next : graph_.blocks[block].successors()) ++first_edge_[next];
    }
    for (size_t i = 1; i < first_edge_.size(); ++i) first_edge_[i] += first_edge_[i - 1];
    edges_.resize(first_edge_.back());
    for (const BlockId block : forest_.order) {
      for (const BlockId next : graph_.blocks[block].successors())
        edges_[--first_edge_[next]] = block;
    }
  }

  BlockId common_dominator(BlockId a, BlockId b) const {
    while (a != b) {
      if (ancestry_[a].level < ancestry_[b].level) std::swap(a, b);
      const auto [level, leap] = ancestry_[a];
      const Ancestry other = ancestry_[b];
      if (level > other.level) {
        a = ancestry_[leap].level >= other.level ? leap : forest_.places[a].dominator;
      } else {
        a = leap != other.leap ? leap : forest_.places[a].dominator;
        b = leap != other.leap ? other.leap : forest_.places[b].dominator;
      }
    }
    return a;
  }

  /// Walks back from the back edges of `header`, if it has any, stepping over inner loops. False if
  /// that finds another way in.
  bool collect_loop(BlockId header, SmallVector<BlockId>& outermost) {
    work_.clear();
    for (const BlockId from : predecessors(header)) {
      if (rank(from) >= rank(header)) work_.push_back(from);
    }
    if (work_.empty()) return true;
    forest_.has_loops = true;
    forest_.places[header].loop = header;
    while (!work_.empty()) {
      BlockId block = work_.back();
      work_.pop_back();
      WorkBudget::spend();
      while (outermost[block] != kNoBlock) block = std::exchange(outermost[block], header);
      if (block == header) continue;
      if (rank(block) < rank(header)) return false;
      outermost[block] = header;
      LoopForest::Place& place = forest_.places[block];
      (forest_.is_header(block) ? place.outer_loop : place.loop) = header;
      for (const BlockId from : predecessors(block)) work_.push_back(from);
    }
    return true;
  }

  const FlowGraph& graph_;
  LoopForest forest_;
  SmallVector<u32> first_edge_;
  SmallVector<BlockId> edges_;
  SmallVector<BlockId> work_;
  SmallVector<Ancestry> ancestry_;
};

}  // namespace

LoopForest find_loops(FlowGraph& graph) {
  if (LoopFinder finder(graph); finder.find_natural_loops()) {
    LoopForest forest = finder.finish();
    if (forest.depth <= kMaxLoopDepth) return forest;
  }
  untangle_loops(graph);
  LoopFinder finder(graph);
  finder.find_natural_loops();
  return finder.finish();
}

}  // namespace relane::lift
