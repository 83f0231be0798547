#include "passes/ordering/keep_lock_step.hpp"

#include <algorithm>
#include <optional>

#include "analysis/share_conflicts.hpp"
#include "passes/ordering/barrier_planner.hpp"
#include "passes/ordering/place_barriers.hpp"
#include "passes/ordering/settle_waits.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

/// Of a function with no dead accesses the first plan is the last, and most need no barrier at all.
Result<ir::Function> keep_lock_step(ir::Function function, Op barrier, Divergence divergence) {
  const analysis::ShareUse use = analysis::find_share_use(function);
  if (!use.writes || function.header.grouping != ir::Grouping::Workgroup) return function;
  if (barrier == Op::Barrier && function.header.thread_count() == 1) return function;
  const auto because_of = [&](Value cause, const char* reason) {
    return tl::unexpected(Error{ErrorKind::Unsupported, reason, function.offsets[cause.id]});
  };
  std::optional<ir::ValueMap<analysis::Uniform>> uniformity;
  const auto diverges = [&](Value region) {
    if (barrier != Op::Barrier) return false;
    if (!uniformity) uniformity = analysis::find_uniformity(function);
    return (*uniformity)[analysis::condition_of(function, region)] !=
           analysis::Uniform::InWorkgroup;
  };
  // With many accesses, a plan costs more than finding out which are dead.
  constexpr size_t kMostEventsPlannedBlind = 24;
  bool is_final = function.events.size() > kMostEventsPlannedBlind;
  ir::Liveness live = is_final ? ir::find_live(function) : ir::all_live(function);
  for (;; is_final = true) {
    analysis::ShareConflicts conflicts(function, live);
    BarrierPlanner planner(function, live, conflicts, diverges, divergence);
    const Value stuck = planner.plan();
    if (!planner.wants_any()) return function;
    if (!is_final) {
      live = ir::find_live(function);
      const auto is_dead = [&](Value event) { return live[event] == 0; };
      if (std::ranges::any_of(function.events, is_dead)) continue;
    }
    if (stuck) return because_of(stuck, "lanes may exchange shared data inside a divergent branch");
    if (const Value poll =
            barrier == Op::Barrier ? find_poll_of_share(function, planner.wanted()) : Value{}) {
      return because_of(poll, "a wave may wait in a loop for another of its workgroup");
    }
    return place_barriers(function, live, planner.wanted(),
                          {.op = planner.needs_flattening() ? Op::WaveBarrier : barrier,
                           .imm = use.global ? 0 : ir::kOrdersSharedOnly});
  }
}

}  // namespace

ir::Function keep_lock_step_in_waves(ir::Function function) {
  return *keep_lock_step(std::move(function), Op::WaveBarrier, Divergence::GiveUp);
}

Result<ir::Function> keep_lock_step_in_groups(ir::Function function, bool may_flatten) {
  // A flattened loop makes each wave wait, in every trip, for all the others.
  const bool loops_cost_little =
      function.header.thread_count() <= function.header.wave_size || function.uses(Op::WaveBarrier);
  const Divergence divergence = !may_flatten        ? Divergence::GiveUp
                                : loops_cost_little ? Divergence::Flatten
                                                    : Divergence::FlattenIfs;
  return keep_lock_step(std::move(function), Op::Barrier, divergence);
}

}  // namespace relane::passes
