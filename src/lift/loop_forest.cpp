#include "lift/loop_forest.hpp"

#include <algorithm>
#include <utility>

#include "lift/registers.hpp"
#include "support/error.hpp"

namespace relane::lift {
namespace {

constexpr u32 kMaxIrreducibleLoops = 120;
static_assert(kMaxIrreducibleLoops + 3 <= kMaxSelectors);

class LoopFinder {
 public:
  explicit LoopFinder(FlowGraph& graph) : graph_(graph) {
    forest_.places.resize(graph.blocks.size());
    order_blocks();
    list_predecessors();
  }

  /// False if it had to change the graph, after which the search starts again.
  bool find_natural_loops() {
    SmallVector<BlockId> outermost(graph_.blocks.size(), kNoBlock);
    for (size_t i = forest_.order.size(); i-- > 0;) {
      const BlockId header = forest_.order[i];
      if (collect_loop(header, outermost)) continue;
      give_one_entry(header);
      return false;
    }
    return true;
  }

  Result<LoopForest> finish() {
    for (const BlockId block : std::span(forest_.order).subspan(1)) {
      LoopForest::Place& place = forest_.places[block];
      const BlockId around = forest_.is_header(block) ? place.outer_loop : place.loop;
      place.depth = (around == kNoBlock ? 0 : forest_.places[around].depth) +
                    (forest_.is_header(block) ? 1 : 0);
      if (place.depth > kMaxLoopDepth) {
        return fail(ErrorKind::LimitExceeded, "loops nest more than {} deep", kMaxLoopDepth);
      }
      for (const BlockId from : predecessors(block)) {
        if (rank(from) >= rank(block)) continue;
        ++place.forward_edges;
        place.dominator =
            place.dominator == kNoBlock ? from : common_dominator(place.dominator, from);
      }
    }
    return std::move(forest_);
  }

 private:
  u32 rank(BlockId block) const { return forest_.places[block].rank; }
  /// The latest first, which keeps the walks of common_dominator short.
  std::span<const BlockId> predecessors(BlockId block) const {
    return std::span(edges_).subspan(first_edge_[block],
                                     first_edge_[block + 1] - first_edge_[block]);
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
      BlockId& later = rank(a) > rank(b) ? a : b;
      later = forest_.places[later].dominator;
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

  /// The blocks from `first` on that lie on a cycle through it.
  SmallVector<u8> cycles_through(BlockId first) {
    constexpr u8 kReached = 1;
    constexpr u8 kOnCycle = 2;
    SmallVector<u8> state(graph_.blocks.size(), 0);
    const auto flood = [&](u8 mark, auto neighbours) {
      for (work_ = {first}; !work_.empty();) {
        const BlockId block = work_.back();
        work_.pop_back();
        if (state[block] + 1 != mark || rank(block) < rank(first)) continue;
        state[block] = mark;
        for (const BlockId next : neighbours(block)) work_.push_back(next);
      }
    };
    flood(kReached, [&](BlockId block) { return graph_.blocks[block].successors(); });
    flood(kOnCycle, [&](BlockId block) { return predecessors(block); });
    for (u8& each : state) each = each == kOnCycle ? 1 : 0;
    return state;
  }

  void give_one_entry(BlockId first) {
    const SmallVector<u8> inside = cycles_through(first);
    std::vector<std::pair<u32, BlockId>> entries;
    for (const BlockId block : forest_.order) {
      const auto from = predecessors(block);
      if (inside[block] != 0 &&
          std::any_of(from.begin(), from.end(), [&](BlockId each) { return inside[each] == 0; })) {
        entries.emplace_back(block, block);
      }
    }
    // A selector of its own, since an entry may be another dispatch.
    const u32 selector = graph_.selector_count++;
    const BlockId dispatch = graph_.add_dispatch(selector, entries);
    for (const auto& [value, entry] : entries) {
      for (const BlockId from : predecessors(entry)) {
        const BlockId select = graph_.add({.exit = BlockExit::Select,
                                           .next = {dispatch, kNoBlock},
                                           .value = value,
                                           .selector = selector});
        auto& next = graph_.blocks[from].next;
        std::replace(next.begin(), next.end(), entry, select);
      }
    }
  }

  FlowGraph& graph_;
  LoopForest forest_;
  SmallVector<u32> first_edge_;
  SmallVector<BlockId> edges_;
  SmallVector<BlockId> work_;
};

}  // namespace

Result<LoopForest> find_loops(FlowGraph& graph) {
  for (u32 round = 0; round <= kMaxIrreducibleLoops; ++round) {
    LoopFinder finder(graph);
    if (finder.find_natural_loops()) return finder.finish();
  }
  return fail(ErrorKind::LimitExceeded, "more than {} loops with several entries",
              kMaxIrreducibleLoops);
}

}  // namespace relane::lift
