#include "lift/flow/untangle.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "support/work.hpp"

namespace relane::lift {
namespace {

/// Giving a loop one header can expose loops with several entries inside it, level after level.
constexpr u32 kMostTangledLevels = 3;

/// Works inwards: finds the strongly connected parts of a region, gives each one header, and takes
/// what is left of each without its header as a further region.
class Untangler {
 public:
  explicit Untangler(FlowGraph& graph) : graph_(graph), nodes_(graph.blocks.size()) {}

  void run() {
    std::vector<BlockId> reached{kEntryBlock};
    nodes_[kEntryBlock].region = ++region_count_;
    for (size_t i = 0; i < reached.size(); ++i) {
      for (const BlockId next : graph_.blocks[reached[i]].successors()) {
        nodes_[next].predecessors.push_back(reached[i]);
        if (std::exchange(nodes_[next].region, region_count_) == 0) reached.push_back(next);
      }
    }
    untangle(reached, 1, 0);
  }

 private:
  struct Node {
    SmallVector<BlockId, 2> predecessors;
    u32 region = 0;
    /// Tarjan's numbers. A block that has joined a part has left the region.
    u32 number = 0;
    u32 lowest = 0;
    u32 successors_seen = 0;
    /// When the search left it. Every cycle has an edge along which this does not fall.
    u32 finished = 0;
  };
  using Part = std::vector<BlockId>;

  void untangle(const Part& region, u32 depth, u32 tangled_levels) {
    for (Part& part : find_cyclic_parts(region)) {
      const u32 own = nodes_[part[0]].region;
      const bool flattens = depth == kMaxLoopDepth || tangled_levels == kMostTangledLevels;
      std::vector<BlockId> heads;
      for (const BlockId block : part) {
        const auto leads_in = [&](BlockId from) {
          return nodes_[from].region != own || (flattens && goes_back(from, block));
        };
        WorkBudget::spend(nodes_[block].predecessors.size());
        if (std::ranges::any_of(nodes_[block].predecessors, leads_in)) heads.push_back(block);
      }
      if (heads.size() > 1) add_header(heads, own, flattens);
      if (flattens) continue;
      // No edge of the part leads to its heads any more, but by way of its header.
      for (const BlockId head : heads) nodes_[head].region = 0;
      std::erase_if(part, [&](BlockId block) { return nodes_[block].region == 0; });
      untangle(part, depth + 1, tangled_levels + (heads.size() > 1 ? 1 : 0));
    }
  }

  bool goes_back(BlockId from, BlockId to) const {
    return nodes_[from].finished <= nodes_[to].finished;
  }

  /// Each part becomes a region of its own.
  std::vector<Part> find_cyclic_parts(const Part& region) {
    std::vector<Part> parts;
    if (region.empty()) return parts;
    const u32 own = nodes_[region[0]].region;
    for (const BlockId block : region) nodes_[block].number = nodes_[block].successors_seen = 0;
    u32 clock = 0;
    std::vector<BlockId> path;
    std::vector<BlockId> unassigned;
    const auto enter = [&](BlockId block) {
      nodes_[block].number = nodes_[block].lowest = ++clock;
      path.push_back(block);
      unassigned.push_back(block);
    };
    for (const BlockId root : region) {
      if (nodes_[root].number == 0) enter(root);
      while (!path.empty()) {
        WorkBudget::spend(4);
        const BlockId block = path.back();
        Node& node = nodes_[block];
        if (const auto next = graph_.blocks[block].successors();
            node.successors_seen < next.size()) {
          const BlockId to = next[node.successors_seen++];
          if (to >= nodes_.size() || nodes_[to].region != own) continue;
          if (nodes_[to].number == 0) enter(to);
          node.lowest = std::min(node.lowest, nodes_[to].number);
          continue;
        }
        path.pop_back();
        node.finished = ++clock;
        if (node.lowest == node.number) {
          take_part(block, unassigned, parts);
        } else {
          nodes_[path.back()].lowest = std::min(nodes_[path.back()].lowest, node.lowest);
        }
      }
    }
    return parts;
  }

  void take_part(BlockId root, std::vector<BlockId>& unassigned, std::vector<Part>& parts) {
    const auto first = std::find(unassigned.rbegin(), unassigned.rend(), root).base() - 1;
    const std::span part(first, unassigned.end());
    ++region_count_;
    for (const BlockId block : part) nodes_[block].region = region_count_;
    const auto& next = graph_.blocks[root].next;
    if (part.size() > 1 || next[0] == root || next[1] == root) {
      parts.emplace_back(part.begin(), part.end());
    }
    unassigned.erase(first, unassigned.end());
  }

  /// When a part is flattened, its edges that go forward need not pass the header.
  void add_header(std::vector<BlockId>& heads, u32 region, bool keeps_forward_edges) {
    std::ranges::sort(heads);
    std::vector<std::pair<u32, BlockId>> cases;
    cases.reserve(heads.size());
    for (const BlockId head : heads) cases.emplace_back(head, head);
    const BlockId dispatch = graph_.add_dispatch(Selector::Target, cases);
    for (const BlockId head : heads) {
      for (const BlockId from : nodes_[head].predecessors) {
        if (keeps_forward_edges && nodes_[from].region == region && !goes_back(from, head))
          continue;
        const BlockId select =
            graph_.add({.exit = BlockExit::Select, .next = {dispatch, kNoBlock}, .value = head});
        std::ranges::replace(graph_.blocks[from].next, head, select);
      }
    }
  }

  FlowGraph& graph_;
  /// For the blocks that the graph began with.
  std::vector<Node> nodes_;
  u32 region_count_ = 0;
};

}  // namespace

void untangle_loops(FlowGraph& graph) { Untangler(graph).run(); }

}  // namespace relane::lift
