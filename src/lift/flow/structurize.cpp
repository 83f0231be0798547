#include "lift/flow/structurize.hpp"

#include <algorithm>
#include <utility>

#include "lift/flow/untangle.hpp"
#include "support/work.hpp"

namespace relane::lift {
namespace {

static_assert(2 * kMaxLoopDepth + 1 < kMaxNesting);

constexpr ScalarSet kAllScalars = [] {
  ScalarSet set;
  set.add(0, isa::kScalarRegisters);
  return set;
}();

/// The open targets: blocks not yet placed, to which a placed block has an edge. They are listed by
/// when the last such edge was placed, so those of the current region are the newest.
class OpenTargets {
 public:
  using Time = u32;

  explicit OpenTargets(size_t count) : links_(count + 1), end_(static_cast<BlockId>(count)) {
    links_[end_] = {end_, end_};
  }

  Time now() const { return now_; }
  /// For the oldest it gives a number greater than any target's.
  BlockId older_than(BlockId block) const { return links_[block].older; }
  BlockId newest() const { return older_than(end_); }
  bool has_since(Time start) const { return links_[newest()].added >= start; }
  bool has_one_since(Time start) const {
    return has_since(start) && links_[links_[newest()].older].added < start;
  }

  void add(BlockId block) {
    remove(block);
    links_[block] = {newest(), end_, now_++};
    links_[newest()].newer = block;
    links_[end_].older = block;
  }
  void remove(BlockId block) {
    const Link link = std::exchange(links_[block], {});
    if (link.added == 0) return;
    links_[link.older].newer = link.newer;
    links_[link.newer].older = link.older;
  }

  template <typename Visit>
  void for_each_since(Time start, Visit visit) const {
    for (BlockId block = newest(); links_[block].added >= start; block = links_[block].older) {
      WorkBudget::spend();
      visit(block);
    }
  }

 private:
  struct Link {
    BlockId older = 0;
    BlockId newer = 0;
    Time added = 0;
  };

  SmallVector<Link> links_;
  BlockId end_;
  Time now_ = 1;
};

class Structurizer {
 public:
  Structurizer(const FlowGraph& graph, const LoopForest& forest, const FlowFacts& facts)
      : graph_(graph),
        forest_(forest),
        facts_(facts),
        first_child_(graph.blocks.size() * 2, kNoBlock),
        next_sibling_(graph.blocks.size(), kNoBlock),
        edges_placed_(graph.blocks.size()),
        wave_end_(static_cast<BlockId>(graph.blocks.size())),
        targets_(graph.blocks.size() + 1) {
    result_.reach_flag.assign(graph.blocks.size(), kNoFlag);
    result_.repeat_flag.assign(graph.blocks.size(), kNoFlag);
    result_.statements.reserve(forest.order.size() * 3);
    for (const BlockId block : std::span(forest.order).subspan(1)) adopt(block);
  }

  Structure run() {
    place_tree(kEntryBlock, 0, false);
    return std::move(result_);
  }

 private:
  /// Where the tree being placed starts in `targets_`, and in `ready_`, which is a stack of heaps.
  struct Scope {
    OpenTargets::Time start;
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

  auto comes_later() const {
    return [this](BlockId a, BlockId b) { return forest_.places[a].rank > forest_.places[b].rank; };
  }

  void make_ready(size_t list, const Scope& scope) {
    for (BlockId child = first_child_[list]; child != kNoBlock; child = next_sibling_[child]) {
      ready_.push_back(child);
      std::push_heap(ready_.begin() + scope.ready, ready_.end(), comes_later());
    }
  }

  BlockId take_earliest(const Scope& scope) {
    const BlockId block = ready_[scope.ready];
    std::pop_heap(ready_.begin() + scope.ready, ready_.end(), comes_later());
    ready_.pop_back();
    targets_.remove(block);
    return block;
  }

  void close_region(Statement::Kind kind, BlockId block, OpenTargets::Time start) {
    Statement statement{kind, block};
    targets_.for_each_since(start, [&](BlockId target) {
      if (target != wave_end_) statement.live |= facts_.live[target];
    });
    result_.statements.push_back(statement);
  }

  /// Places one block, or with `as_loop` the loop that it heads, and makes its exits open targets.
  void place_node(BlockId block, bool as_loop, u32 depth, const Scope& scope) {
    if (as_loop) {
      const OpenTargets::Time start = targets_.now();
      result_.statements.push_back({Statement::Kind::Loop, block});
      result_.repeat_flag[block] = result_.flag_count++;
      place_tree(block, depth + 1, false);
      targets_.remove(block);
      close_region(Statement::Kind::EndLoop, block, start);
    } else {
      result_.statements.push_back({Statement::Kind::Block, block});
      const auto successors = graph_.blocks[block].successors();
      for (const BlockId next : successors) {
        targets_.add(next);
        ++edges_placed_[next];
      }
      if (successors.empty()) targets_.add(wave_end_);
    }
    make_ready(size_t{block} * 2 + (as_loop ? 1 : 0), scope);
  }

  /// Places `root` and all that it dominates, and makes their exits open targets.
  void place_tree(BlockId root, u32 depth, bool as_loop) {
    const Scope scope{targets_.now(), ready_.size()};
    place_node(root, as_loop, depth, scope);
    while (ready_.size() > scope.ready) {
      const BlockId block = take_earliest(scope);
      if (targets_.has_since(scope.start)) {
        place_guarded(block, depth, scope);
      } else {
        place_node(block, forest_.is_header(block), depth, scope);
      }
    }
  }

  /// Whether control, if it is not going to the block just taken, is going to the next ready one,
  /// and by no edge that has yet to be placed.
  bool next_is_the_alternative(const Scope& scope) const {
    const BlockId next = targets_.newest();
    return targets_.has_one_since(scope.start) && ready_.size() > scope.ready &&
           ready_[scope.ready] == next && edges_placed_[next] == forest_.places[next].forward_edges;
  }

  /// Each loop further in needs a level for itself and one for its guard, however flat the rest is.
  bool has_room_to_nest(BlockId block, u32 depth) const {
    const u32 loops_around = forest_.places[block].depth - (forest_.is_header(block) ? 1 : 0);
    return depth + 2 * (forest_.depth - loops_around) + 1 < kMaxNesting;
  }

  /// The scalars that the other open targets read. A block that is too deep to nest needs to keep
  /// the old value only of these, so a descriptor that it loads into any other stays traceable.
  ScalarSet live_elsewhere() const {
    constexpr u32 kMostTargets = 16;
    ScalarSet live;
    BlockId target = targets_.newest();
    for (u32 i = 0; i < kMostTargets; ++i, target = targets_.older_than(target)) {
      if (target > wave_end_) return live;
      if (target != wave_end_) live |= facts_.live[target];
    }
    return kAllScalars;
  }

  void place_guarded(BlockId block, u32 depth, const Scope& scope) {
    result_.reach_flag[block] = result_.flag_count++;
    const bool nests = has_room_to_nest(block, depth);
    result_.statements.push_back(
        {Statement::Kind::If, block, nests ? kAllScalars : live_elsewhere()});
    const BlockId alternative =
        nests && next_is_the_alternative(scope) ? take_earliest(scope) : kNoBlock;
    OpenTargets::Time start = targets_.now();
    if (nests) {
      place_tree(block, depth + 1, forest_.is_header(block));
    } else {
      place_node(block, forest_.is_header(block), depth + 1, scope);
    }
    close_region(Statement::Kind::Else, alternative, start);
    start = targets_.now();
    if (alternative != kNoBlock) place_tree(alternative, depth + 1, forest_.is_header(alternative));
    close_region(Statement::Kind::EndIf, alternative, start);
  }

  const FlowGraph& graph_;
  const LoopForest& forest_;
  const FlowFacts& facts_;
  Structure result_;

  /// Two lists for each block: its own children, and those that follow the loop that it heads.
  SmallVector<BlockId> first_child_;
  SmallVector<BlockId> next_sibling_;
  SmallVector<u32> edges_placed_;
  /// Stands for the end of the wave among the targets.
  BlockId wave_end_;
  OpenTargets targets_;
  /// Blocks whose dominator has been placed.
  SmallVector<BlockId> ready_;
};

}  // namespace

Structure structurize(const FlowGraph& graph, const LoopForest& forest, const FlowFacts& facts) {
  return Structurizer(graph, forest, facts).run();
}

}  // namespace relane::lift
