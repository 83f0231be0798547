#include "lift/structurize.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace relane::lift {
namespace {

/// Deeper blocks stand side by side, each behind its flag, which drivers and our stack prefer.
constexpr u32 kMaxNesting = 96;
constexpr size_t kMaxOpenTargets = 2048;

class Structurizer {
 public:
  Structurizer(const FlowGraph& graph, const LoopForest& forest, const FlowFacts& facts)
      : graph_(graph),
        forest_(forest),
        facts_(facts),
        first_child_(graph.blocks.size() * 2, kNoBlock),
        next_sibling_(graph.blocks.size(), kNoBlock),
        edges_placed_(graph.blocks.size()) {
    result_.reach_flag.assign(graph.blocks.size(), kNoFlag);
    result_.repeat_flag.assign(graph.blocks.size(), kNoFlag);
    result_.steps.reserve(forest.order.size() * 3);
    for (const BlockId block : std::span(forest.order).subspan(1)) adopt(block);
  }

  Result<Structure> run() {
    place_tree(kEntryBlock, 0, false);
    if (too_tangled_) {
      return fail(ErrorKind::LimitExceeded, "more than {} branches are open at one place",
                  kMaxOpenTargets);
    }
    return std::move(result_);
  }

 private:
  static constexpr BlockId kWaveEnd = kNoBlock;

  /// Where the trees being placed start in `targets_` and `ready_`, which are stacks of such runs.
  struct Scope {
    size_t targets;
    size_t ready;
  };

  /// A block is a child of its dominator, unless it lies outside that one's loop: then it follows
  /// the outermost loop that it leaves.
  void adopt(BlockId block) {
    const LoopForest::Place& place = forest_.places[block];
    const BlockId home = forest_.is_header(block) ? place.outer_loop : place.loop;
    size_t list = size_t{place.dominator} * 2;
    for (BlockId loop = forest_.places[place.dominator].loop; loop != home;
         loop = forest_.places[loop].outer_loop) {
      list = size_t{loop} * 2 + 1;
    }
    next_sibling_[block] = first_child_[list];
    first_child_[list] = block;
  }

  /// Keeps the run in `ready_` sorted with the earliest block last.
  void make_ready(size_t list, const Scope& scope) {
    for (BlockId child = first_child_[list]; child != kNoBlock; child = next_sibling_[child]) {
      size_t at = ready_.size();
      ready_.push_back(child);
      for (; at > scope.ready && forest_.places[ready_[at - 1]].rank < forest_.places[child].rank;
           --at) {
        std::swap(ready_[at - 1], ready_[at]);
      }
    }
  }

  BlockId* targets_from(size_t first) { return targets_.begin() + first; }

  void remove_target(BlockId block, const Scope& scope) {
    targets_.erase_from(std::remove(targets_from(scope.targets), targets_.end(), block));
  }

  /// Joins the targets from `first` on to those of the scope.
  void merge_targets(size_t first, const Scope& scope) {
    BlockId* kept = targets_from(first);
    for (const BlockId* next = kept; next != targets_.end(); ++next) {
      if (std::find(targets_from(scope.targets), kept, *next) == kept) *kept++ = *next;
    }
    targets_.erase_from(kept);
    too_tangled_ |= targets_.size() > kMaxOpenTargets;
  }

  void close_region(Step::Kind kind, BlockId block, size_t first_target) {
    Step step{kind, block};
    for (const BlockId* target = targets_from(first_target); target != targets_.end(); ++target) {
      if (*target != kWaveEnd) step.live |= facts_.live[*target];
    }
    result_.steps.push_back(step);
  }

  /// Places one block, or with `as_loop` the loop that it heads, and pushes where it may go.
  void place_node(BlockId block, bool as_loop, u32 depth, const Scope& scope) {
    const size_t first = targets_.size();
    if (as_loop) {
      result_.steps.push_back({Step::Kind::Loop, block});
      result_.repeat_flag[block] = result_.flag_count++;
      place_tree(block, depth + 1, false);
      remove_target(block, {first, 0});
      close_region(Step::Kind::EndLoop, block, first);
    } else {
      result_.steps.push_back({Step::Kind::Block, block});
      for (const BlockId next : graph_.blocks[block].successors()) {
        targets_.push_back(next);
        ++edges_placed_[next];
      }
      if (targets_.size() == first) targets_.push_back(kWaveEnd);
    }
    make_ready(size_t{block} * 2 + (as_loop ? 1 : 0), scope);
  }

  /// Places `root` and all that it dominates, and pushes where they may go.
  void place_tree(BlockId root, u32 depth, bool as_loop) {
    const Scope scope{targets_.size(), ready_.size()};
    place_node(root, as_loop, depth, scope);
    merge_targets(scope.targets, scope);
    while (ready_.size() > scope.ready && !too_tangled_) {
      const BlockId block = ready_.back();
      ready_.pop_back();
      remove_target(block, scope);
      const size_t first = targets_.size();
      if (first == scope.targets) {
        place_node(block, forest_.is_header(block), depth, scope);
      } else {
        place_guarded(block, depth, scope);
      }
      merge_targets(std::min(first, targets_.size()), scope);
    }
    ready_.truncate(scope.ready);
  }

  /// Whether control, if it is not going to the block just taken, is going to the next ready one,
  /// and by no edge that has yet to be placed.
  bool next_is_the_alternative(const Scope& scope) const {
    return targets_.size() == scope.targets + 1 && ready_.size() > scope.ready &&
           ready_.back() == targets_.back() &&
           edges_placed_[ready_.back()] == forest_.places[ready_.back()].forward_edges;
  }

  void place_guarded(BlockId block, u32 depth, const Scope& scope) {
    result_.reach_flag[block] = result_.flag_count++;
    result_.steps.push_back({Step::Kind::If, block});
    BlockId alternative = kNoBlock;
    if (depth < kMaxNesting && next_is_the_alternative(scope)) {
      alternative = ready_.back();
      ready_.pop_back();
      targets_.pop_back();
    }
    size_t first = targets_.size();
    if (depth < kMaxNesting) {
      place_tree(block, depth + 1, forest_.is_header(block));
    } else {
      place_node(block, forest_.is_header(block), depth, scope);
    }
    close_region(Step::Kind::Else, alternative, first);
    first = targets_.size();
    if (alternative != kNoBlock) place_tree(alternative, depth + 1, forest_.is_header(alternative));
    close_region(Step::Kind::EndIf, alternative, first);
    if (alternative != kNoBlock) merge_targets(scope.targets, scope);
  }

  const FlowGraph& graph_;
  const LoopForest& forest_;
  const FlowFacts& facts_;
  Structure result_;

  /// Two lists for each block: its own children, and those that follow the loop that it heads.
  SmallVector<BlockId> first_child_;
  SmallVector<BlockId> next_sibling_;
  SmallVector<u32> edges_placed_;
  /// The blocks that control may be on its way to.
  SmallVector<BlockId> targets_;
  /// Blocks whose dominator has been placed.
  SmallVector<BlockId> ready_;
  bool too_tangled_ = false;
};

}  // namespace

Result<Structure> structurize(const FlowGraph& graph, const LoopForest& forest,
                              const FlowFacts& facts) {
  return Structurizer(graph, forest, facts).run();
}

}  // namespace relane::lift
