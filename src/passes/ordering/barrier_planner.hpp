#pragma once

#include <algorithm>
#include <span>

#include "analysis/uniformity.hpp"
#include "ir/liveness.hpp"
#include "support/work.hpp"

namespace relane::passes {

/// What to do about a barrier that is needed where not all lanes are.
enum class Divergence : u8 { GiveUp, FlattenIfs, Flatten };

/// Chooses few places for barriers, so that one stands between any two accesses that conflict.
/// `Conflicts` describes and compares accesses; `Diverges` tells whether lanes may part at a
/// region.
template <typename Conflicts, typename Diverges>
class BarrierPlanner {
 public:
  BarrierPlanner(const ir::Function& function, const ir::Liveness& live, Conflicts& conflicts,
                 const Diverges& diverges, Divergence divergence)
      : function_(function),
        live_(live),
        conflicts_(conflicts),
        diverges_(diverges),
        divergence_(divergence),
        wanted_(function) {}

  /// Gives an access that needs a barrier where none can be, if there is one.
  ir::Value plan() {
    for (ir::Value value{1}; value.id < function_.size() && !stuck_; ++value.id) {
      if (!has(function_[value].op, ir::kPure) && live_[value] != 0) visit(value);
    }
    return stuck_;
  }
  bool wants_any() const { return wants_any_; }
  /// Whether a barrier stands where not all lanes are.
  bool needs_flattening() const { return needs_flattening_; }
  /// The instructions that a barrier should come before.
  const ir::ValueMap<u8>& wanted() const { return wanted_; }

 private:
  using Access = typename Conflicts::Access;

  struct Region {
    ir::Value head;
    size_t first_access;
    /// `unordered_` on the path that skips the region.
    size_t outer_unordered;
    /// `last_barrier_` on that path.
    u32 outer_barrier;
    /// The first access in this arm or body that none of its barriers follows.
    size_t first_unsettled;
    /// The end of the upward-exposed accesses: those before the region's first unconditional
    /// barrier.
    size_t end_of_exposed = ~size_t{0};
    /// In a loop: how many accesses there were when its back edge was last ordered.
    size_t ordered_accesses = ~size_t{0};
  };

  /// Notes a barrier inside `depth` regions, which comes before access number `first_after`.
  void pass_barrier(size_t depth, size_t first_after) {
    unordered_ = first_after;
    for (size_t i = depth; i < regions_.size(); ++i) regions_[i].outer_unordered = first_after;
    if (depth == 0) return;
    Region& region = regions_[depth - 1];
    region.end_of_exposed = std::min(region.end_of_exposed, first_after);
    for (; region.first_unsettled < first_after; ++region.first_unsettled) {
      is_settled_[region.first_unsettled] = 1;
    }
  }

  bool conflicts_from(size_t first, const Access& access, bool same_trip) {
    constexpr size_t kMostCompared = 256;
    const auto conflicts = [&](const Access& each) {
      WorkBudget::spend();
      return is_settled_[static_cast<size_t>(&each - accesses_.begin())] == 0 &&
             conflicts_.may_conflict(each, access, same_trip);
    };
    if (!Conflicts::only_reads(access)) {
      const auto earlier = std::span(accesses_).subspan(first);
      return earlier.size() > kMostCompared || std::ranges::any_of(earlier, conflicts);
    }
    if (writes_.empty() || writes_.back() < first) return false;
    const std::span<const u32> writes(std::ranges::lower_bound(writes_, first), writes_.end());
    return writes.size() > kMostCompared ||
           std::ranges::any_of(writes, [&](u32 place) { return conflicts(accesses_[place]); });
  }

  /// Orders `access` after all so far, by a barrier at `place` or before the divergence around it.
  void order(const Access& access, ir::Value place, bool same_trip) {
    if (!conflicts_from(unordered_, access, same_trip)) return;
    Region* const end = regions_.end();
    Region* divergent = std::find_if(regions_.begin(), end,
                                     [&](const Region& region) { return diverges_(region.head); });
    if (divergent != regions_.end() &&
        conflicts_from(std::max(divergent->first_access, unordered_), access, same_trip)) {
      const auto is_loop = [&](const Region& each) {
        return function_[each.head].op == ir::Op::Loop;
      };
      if (divergence_ == Divergence::GiveUp ||
          (divergence_ == Divergence::FlattenIfs && std::any_of(divergent, end, is_loop))) {
        stuck_ = access.value;
      }
      needs_flattening_ = true;
      divergent = regions_.end();
    }
    const bool direct = divergent == regions_.end();
    wants_any_ = true;
    wanted_[direct ? place : divergent->head] = 1;
    pass_barrier(static_cast<size_t>(divergent - regions_.begin()),
                 direct ? accesses_.size() : divergent->first_access);
  }

  /// Orders the start of a loop's next trip after this one.
  void order_back_edge(Region& loop, size_t end_of_exposed, ir::Value place) {
    unordered_ = std::max(unordered_, loop.first_access);
    if (loop.ordered_accesses == accesses_.size()) return;
    for (size_t i = loop.first_access; i < std::min(end_of_exposed, accesses_.size()); ++i) {
      if (barriers_before_[i] <= loop.head.id) order(accesses_[i], place, false);
    }
    loop.ordered_accesses = accesses_.size();
  }

  /// A loop that tests at its top repeats only through one arm, whose barriers then count.
  void end_then_arm(ir::Value end) {
    if (regions_.size() < 2) return;
    const Region& arm = regions_.back();
    Region& loop = regions_[regions_.size() - 2];
    if (function_[loop.head].op != ir::Op::Loop ||
        analysis::condition_of(function_, loop.head) != conditions_.back()) {
      return;
    }
    order_back_edge(loop, std::min(loop.end_of_exposed, arm.end_of_exposed), end);
  }

  void end_loop(ir::Value end) {
    Region& loop = regions_.back();
    order_back_edge(loop, loop.end_of_exposed, end);
    // A loop makes at least one trip, so its barriers stand for what follows too.
    if (loop.end_of_exposed == ~size_t{0}) unordered_ = loop.outer_unordered;
    regions_.pop_back();
  }

  void visit(ir::Value value) {
    const ir::Inst& inst = function_[value];
    switch (inst.op) {
      case ir::Op::If:
      case ir::Op::Loop: {
        const ir::Value condition = analysis::condition_of(function_, value);
        regions_.push_back({value, accesses_.size(), unordered_, last_barrier_, accesses_.size()});
        if (inst.op == ir::Op::If) conditions_.push_back(condition);
        break;
      }
      case ir::Op::Else:
        end_then_arm(value);
        unordered_ = regions_.back().outer_unordered;
        last_barrier_ = regions_.back().outer_barrier;
        regions_.back().first_unsettled = accesses_.size();
        conditions_.pop_back();
        break;
      case ir::Op::EndIf:
        unordered_ = regions_.back().outer_unordered;
        last_barrier_ = regions_.back().outer_barrier;
        regions_.pop_back();
        break;
      case ir::Op::EndLoop: return end_loop(value);
      case ir::Op::Barrier:
      case ir::Op::WaveBarrier:
      case ir::Op::GroupAny:
        if (!Conflicts::is_ordered_by(inst)) break;
        pass_barrier(regions_.size(), accesses_.size());
        last_barrier_ = value.id;
        break;
      default:
        if (const auto access = conflicts_.describe(value, conditions_)) {
          order(*access, value, true);
          if (!Conflicts::only_reads(*access))
            writes_.push_back(static_cast<u32>(accesses_.size()));
          accesses_.push_back(*access);
          barriers_before_.push_back(last_barrier_);
          is_settled_.push_back(0);
        }
    }
  }

  const ir::Function& function_;
  const ir::Liveness& live_;
  Conflicts& conflicts_;
  const Diverges& diverges_;
  Divergence divergence_;
  ir::ValueMap<u8> wanted_;
  bool wants_any_ = false;
  bool needs_flattening_ = false;
  ir::Value stuck_;

  SmallVector<Access, 16> accesses_;
  /// The latest of the function's own barriers that every path to here has passed, and what that
  /// was at each access.
  u32 last_barrier_ = 0;
  SmallVector<u32> barriers_before_;
  /// For each access, whether every path from it passes a barrier before it leaves some region.
  SmallVector<u8> is_settled_;
  /// The places in `accesses_` of those that do more than read.
  SmallVector<u32> writes_;
  /// The first of the accesses that no barrier is sure to have followed.
  size_t unordered_ = 0;
  SmallVector<Region> regions_;
  SmallVector<ir::Value> conditions_;
};

}  // namespace relane::passes
