#include "analysis/proof/loop_relations.hpp"

#include <algorithm>

#include "analysis/choice.hpp"
#include "analysis/proof/lane_run.hpp"

namespace relane::analysis {
namespace {

using ir::Op;
using ir::Value;

/// Every combination of these is tried.
constexpr size_t kMostRelatedResults = 5;

/// Facts are found in the `known` formulas, and built into the `related` ones.
class LoopRelater {
 public:
  LoopRelater(const ir::Function& function, const ir::Liveness& live, Truth& known, Lanes lanes)
      : function_(function),
        live_(live),
        known_(known),
        lane_run_(function, known, lanes),
        related_(function) {}

  std::optional<LoopRelations> run() && {
    for (Value value{1}; value.id < function_.size(); ++value.id) {
      if (live_[value] == 0) continue;
      if (function_[value].op == Op::Loop) relate_phis(value);
      if (function_[value].op == Op::EndLoop) relate_results(value);
    }
    if (!found_any_) return std::nullopt;
    return LoopRelations{std::move(related_), std::move(lane_facts_)};
  }

 private:
  struct OpenLoop {
    Value active_phi;
    /// Holds at the start of every trip.
    Bdd invariant = Bdd::True;
  };
  /// Where a result is sure to be false, and where true.
  using Forced = std::array<Bdd, 2>;

  static Bdd literal(Bdd f, bool value) { return value ? f : BddTable::negate(f); }

  SmallVector<Value> flags_after(Value marker, Op op) const {
    SmallVector<Value> flags;
    for_each_result(function_, marker, op, [&](Value value) {
      if (live_[value] != 0 && function_[value].type == ir::kBool) flags.push_back(value);
    });
    return flags;
  }

  /// A mask may have one value in every lane that is still looping, as that of the live pixels
  /// does.
  void relate_phis(Value head) {
    OpenLoop& loop = open_.push_back({});
    BddTable& table = known_.table();
    const Bdd repeats = known_.of(function_[Value{function_[head].imm}].args[0]);
    for (const Value phi : flags_after(head, Op::LoopPhi)) {
      if ((function_[phi].flags & ir::kStillLooping) != 0) loop.active_phi = phi;
      if (!loop.active_phi || phi == loop.active_phi) continue;
      const auto [entered, continues, z, w] = function_[loop.active_phi].args;
      const Bdd active = table.both(known_.of(entered), known_.of(loop.active_phi));
      const Bdd stays = table.both(known_.of(entered), table.both(known_.of(continues), repeats));
      for (const bool value : {false, true}) {
        const Bdd invariant = table.both(
            loop.invariant, table.either(BddTable::negate(active), literal(known_.of(phi), value)));
        if (!table.implies(known_.of(entered), literal(known_.of(function_[phi].args[0]), value)) ||
            !table.implies(table.both(invariant, stays),
                           literal(known_.of(function_[phi].args[1]), value))) {
          continue;
        }
        loop.invariant = invariant;
        Forced forced{Bdd::False, Bdd::False};
        const Bdd has_entered = related_.of(entered);
        forced[value ? 1 : 0] = related_.table().both(has_entered, related_.of(loop.active_phi));
        force(phi, forced);
        break;
      }
    }
  }

  /// Some combinations of results can't end a loop: if it ended because no pixel was left, say,
  /// this one is not left.
  void relate_results(Value end) {
    const OpenLoop loop = open_.back();
    open_.pop_back();
    const SmallVector<Value> results = flags_after(end, Op::Exit);
    if (!loop.active_phi || results.size() > kMostRelatedResults) return;
    BddTable& table = known_.table();
    const auto [entered, continues, z, w] = function_[loop.active_phi].args;
    const Bdd given = table.both(loop.invariant, known_.of(entered));
    const Bdd repeats = known_.of(function_[end].args[0]);
    const Bdd lane_leaves = BddTable::negate(table.both(repeats, known_.of(continues)));
    SmallVector<Ending> endings{{table.both(given, BddTable::negate(repeats)),
                                 lane_run_.without_votes(table.both(given, lane_leaves)),
                                 related_.of(entered)}};
    // The runs agree on what a phi carries, if on anything, so the rest are put in terms of that.
    const SmallVector<Value> phis = flags_after(Value{function_[end].imm}, Op::LoopPhi);
    for (const bool carried : {true, false}) {
      for (const Value result : results) {
        const auto carries = [&](Value phi) {
          return function_[phi].args[1] == function_[result].args[0];
        };
        if (std::ranges::any_of(phis, carries) == carried) endings = split_by(result, endings);
      }
    }
    Bdd in_lane_run = BddTable::negate(related_.of(entered));
    for (const Ending& ending : endings) {
      if (ending.of_lane != Bdd::False)
        in_lane_run = related_.table().either(in_lane_run, ending.results);
    }
    lane_facts_.push_back({end, in_lane_run});
  }

  /// The ways to end with the results so far: in each run's last trip, and in `related_`.
  struct Ending {
    Bdd of_wave;
    Bdd of_lane;
    Bdd results;
  };

  SmallVector<Ending> split_by(Value result, const SmallVector<Ending>& endings) {
    BddTable& table = known_.table();
    const Bdd last = known_.of(function_[result].args[0]);
    SmallVector<Ending> split;
    SmallVector<u8> values;
    Forced forced{Bdd::False, Bdd::False};
    for (const Ending& ending : endings) {
      for (const bool value : {false, true}) {
        const Ending narrowed{
            table.both(ending.of_wave, literal(last, value)),
            table.both(ending.of_lane, literal(lane_run_.without_votes(last), value)),
            ending.results};
        if (narrowed.of_wave == Bdd::False && narrowed.of_lane == Bdd::False) {
          Bdd& other = forced[value ? 0 : 1];
          other = related_.table().either(other, ending.results);
        } else {
          split.push_back(narrowed);
          values.push_back(value ? 1 : 0);
        }
      }
    }
    force(result, forced);
    for (size_t i = 0; i < split.size(); ++i) {
      split[i].results =
          related_.table().both(split[i].results, literal(related_.of(result), values[i] != 0));
    }
    return split;
  }

  void force(Value flag, const Forced& forced) {
    found_any_ |= forced[0] != Bdd::False || forced[1] != Bdd::False;
    related_.restrict_atom(flag, forced[0], forced[1]);
  }

  const ir::Function& function_;
  const ir::Liveness& live_;
  Truth& known_;
  LaneRun lane_run_;
  Truth related_;
  SmallVector<OpenLoop> open_;
  SmallVector<LoopRelations::LaneFact> lane_facts_;
  bool found_any_ = false;
};

}  // namespace

std::optional<LoopRelations> relate_loop_flags(const ir::Function& function,
                                               const ir::Liveness& live, Truth& truth,
                                               Lanes lanes) {
  if (!function.uses(Op::Loop)) return std::nullopt;
  return LoopRelater(function, live, truth, lanes).run();
}

}  // namespace relane::analysis
