#include "passes/keep_lock_step.hpp"

#include <algorithm>

#include "analysis/share_conflicts.hpp"
#include "analysis/uniformity.hpp"
#include "ir/rewriter.hpp"

namespace relane::passes {
namespace {

using analysis::ShareAccess;
using ir::Op;
using ir::Value;

class BarrierPlanner {
 public:
  BarrierPlanner(const ir::Function& function, const ir::Liveness& live, bool lanes_are_separate)
      : function_(function),
        live_(live),
        conflicts_(function, live),
        lanes_are_separate_(lanes_are_separate),
        wanted_(function) {}

  /// Gives an access that needs a barrier where none can be, if there is one.
  Value plan() {
    for (Value value{1}; value.id < function_.size() && !stuck_; ++value.id) {
      if (!has(function_[value].op, ir::kPure) && live_[value] != 0) visit(value);
    }
    return stuck_;
  }
  bool wants_any() const { return wants_any_; }
  bool wants_barrier_before(Value value) const { return wanted_[value] != 0; }

 private:
  struct Region {
    Value head;
    size_t first_access;
    size_t outer_unordered;
    /// The accesses before the first barrier that every trip passes.
    size_t end_of_exposed = ~size_t{0};
    /// In a loop: how many accesses there were when its way back was last put in order.
    size_t ordered_accesses = ~size_t{0};
  };

  bool diverges(const Region& region) {
    if (!lanes_are_separate_) return false;
    if (!uniformity_) uniformity_ = analysis::find_uniformity(function_);
    return (*uniformity_)[analysis::condition_of(function_, region.head)] !=
           analysis::Uniform::InWorkgroup;
  }

  void pass_barrier(size_t depth, size_t first_after) {
    unordered_ = first_after;
    for (size_t i = depth; i < regions_.size(); ++i) regions_[i].outer_unordered = first_after;
    if (depth > 0) {
      regions_[depth - 1].end_of_exposed =
          std::min(regions_[depth - 1].end_of_exposed, first_after);
    }
  }

  bool conflicts_from(size_t first, const ShareAccess& access, bool same_trip) {
    constexpr size_t kMostCompared = 256;
    const auto earlier = std::span(accesses_).subspan(first);
    if (earlier.size() > kMostCompared) return true;
    return std::any_of(earlier.begin(), earlier.end(), [&](const ShareAccess& each) {
      return conflicts_.may_conflict(each, access, same_trip);
    });
  }

  /// Orders `access` after all so far, by a barrier at `place` or before the divergence around it.
  void order(const ShareAccess& access, Value place, bool same_trip) {
    if (!conflicts_from(unordered_, access, same_trip)) return;
    const auto* const divergent = std::find_if(
        regions_.begin(), regions_.end(), [&](const Region& region) { return diverges(region); });
    const bool direct = divergent == regions_.end();
    if (!direct && conflicts_from(divergent->first_access, access, same_trip))
      stuck_ = access.value;
    wants_any_ = true;
    wanted_[direct ? place : divergent->head] = 1;
    pass_barrier(static_cast<size_t>(divergent - regions_.begin()),
                 direct ? accesses_.size() : divergent->first_access);
  }

  /// Orders the start of a loop's next trip after this one.
  void go_round(Region& loop, size_t end_of_exposed, Value place) {
    unordered_ = std::max(unordered_, loop.first_access);
    if (loop.ordered_accesses == accesses_.size()) return;
    for (size_t i = loop.first_access; i < std::min(end_of_exposed, accesses_.size()); ++i) {
      order(accesses_[i], place, false);
    }
    loop.ordered_accesses = accesses_.size();
  }

  /// A loop that tests at its top repeats only through one arm, whose barriers then count.
  void end_then_arm(Value end) {
    if (regions_.size() < 2) return;
    const Region& arm = regions_.back();
    Region& loop = regions_[regions_.size() - 2];
    if (function_[loop.head].op != Op::Loop ||
        analysis::condition_of(function_, loop.head) != conditions_.back()) {
      return;
    }
    go_round(loop, std::min(loop.end_of_exposed, arm.end_of_exposed), end);
  }

  void end_loop(Value end) {
    Region& loop = regions_.back();
    go_round(loop, loop.end_of_exposed, end);
    // A loop makes at least one trip, so its barriers stand for what follows too.
    if (loop.end_of_exposed == ~size_t{0}) unordered_ = loop.outer_unordered;
    regions_.pop_back();
  }

  void visit(Value value) {
    const ir::Inst& inst = function_[value];
    switch (inst.op) {
      case Op::If:
      case Op::Loop: {
        const Value condition = analysis::condition_of(function_, value);
        regions_.push_back({value, accesses_.size(), unordered_});
        if (inst.op == Op::If) conditions_.push_back(condition);
        break;
      }
      case Op::Else:
        end_then_arm(value);
        unordered_ = regions_.back().outer_unordered;
        conditions_.pop_back();
        break;
      case Op::EndIf:
        unordered_ = regions_.back().outer_unordered;
        regions_.pop_back();
        break;
      case Op::EndLoop: return end_loop(value);
      case Op::Barrier:
      case Op::GroupAny: return pass_barrier(regions_.size(), accesses_.size());
      default:
        if (const auto access = conflicts_.describe(value, conditions_)) {
          order(*access, value, true);
          accesses_.push_back(*access);
        }
    }
  }

  const ir::Function& function_;
  const ir::Liveness& live_;
  analysis::ShareConflicts conflicts_;
  bool lanes_are_separate_;
  std::optional<ir::ValueMap<analysis::Uniform>> uniformity_;
  ir::ValueMap<u8> wanted_;
  bool wants_any_ = false;
  Value stuck_;

  SmallVector<ShareAccess, 24> accesses_;
  /// The first of the accesses that no barrier is sure to have followed.
  size_t unordered_ = 0;
  SmallVector<Region> regions_;
  SmallVector<Value> conditions_;
};

Result<ir::Function> keep_lock_step(ir::Function function, Op barrier) {
  const analysis::ShareUse use = analysis::find_share_use(function);
  if (!use.writes || function.header.stage != Stage::Compute) return function;
  if (barrier == Op::Barrier && function.header.thread_count() == 1) return function;
  // Most code has all the barriers that it needs, even for its dead accesses.
  ir::Liveness live = ir::all_live(function);
  if (BarrierPlanner trial(function, live, barrier == Op::Barrier);
      !trial.plan() && !trial.wants_any()) {
    return function;
  }
  live = ir::find_live(function);
  BarrierPlanner planner(function, live, barrier == Op::Barrier);
  if (const Value stuck = planner.plan()) {
    return tl::unexpected(Error{ErrorKind::Unsupported,
                                "lanes may exchange shared data inside a divergent branch",
                                function.offsets[stuck.id]});
  }
  if (!planner.wants_any()) return function;

  ir::Rewriter rewriter(function, live);
  ir::Builder& b = rewriter.builder();
  for (Value old = rewriter.keep_arithmetic(Value{1}); old.id < function.size();
       old = rewriter.keep_arithmetic(Value{old.id + 1})) {
    if (planner.wants_barrier_before(old))
      b.op_imm(barrier, use.global ? 0 : ir::kOrdersSharedOnly);
    if (has(function[old].op, ir::kControl)) {
      old = rewriter.copy_control(old);
    } else {
      rewriter.remap(old, rewriter.keep(old, rewriter.mapped_inst(old)));
    }
  }
  return b.finish();
}

}  // namespace

ir::Function keep_lock_step_in_waves(ir::Function function) {
  return *keep_lock_step(std::move(function), Op::WaveBarrier);
}

Result<ir::Function> keep_lock_step_in_groups(ir::Function function) {
  return keep_lock_step(std::move(function), Op::Barrier);
}

}  // namespace relane::passes
