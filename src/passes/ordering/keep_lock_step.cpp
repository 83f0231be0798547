#include "passes/ordering/keep_lock_step.hpp"

#include <optional>

#include "analysis/share_conflicts.hpp"
#include "passes/ordering/barrier_planner.hpp"
#include "passes/ordering/place_barriers.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

Result<ir::Function> keep_lock_step(ir::Function function, Op barrier) {
  const analysis::ShareUse use = analysis::find_share_use(function);
  if (!use.writes || function.header.grouping != ir::Grouping::Workgroup) return function;
  if (barrier == Op::Barrier && function.header.thread_count() == 1) return function;
  std::optional<ir::ValueMap<analysis::Uniform>> uniformity;
  const auto diverges = [&](Value region) {
    if (barrier != Op::Barrier) return false;
    if (!uniformity) uniformity = analysis::find_uniformity(function);
    return (*uniformity)[analysis::condition_of(function, region)] !=
           analysis::Uniform::InWorkgroup;
  };
  // Most code has all the barriers that it needs, even for its dead accesses.
  ir::Liveness live = ir::all_live(function);
  analysis::ShareConflicts all_conflicts(function, live);
  if (BarrierPlanner trial(function, live, all_conflicts, diverges, Divergence::GiveUp);
      !trial.plan() && !trial.wants_any()) {
    return function;
  }
  live = ir::find_live(function);
  analysis::ShareConflicts conflicts(function, live);
  BarrierPlanner planner(function, live, conflicts, diverges, Divergence::GiveUp);
  if (const Value stuck = planner.plan()) {
    return tl::unexpected(Error{ErrorKind::Unsupported,
                                "lanes may exchange shared data inside a divergent branch",
                                function.offsets[stuck.id]});
  }
  if (!planner.wants_any()) return function;
  return place_barriers(function, live, planner.wanted(),
                        {.op = barrier, .imm = use.global ? 0 : ir::kOrdersSharedOnly});
}

}  // namespace

ir::Function keep_lock_step_in_waves(ir::Function function) {
  return *keep_lock_step(std::move(function), Op::WaveBarrier);
}

Result<ir::Function> keep_lock_step_in_groups(ir::Function function) {
  return keep_lock_step(std::move(function), Op::Barrier);
}

}  // namespace relane::passes
