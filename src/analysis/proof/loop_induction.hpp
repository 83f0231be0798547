// The proof's induction over a loop's trips. See "Loops" in docs/per-lane-proof.md.
//
// Induction hypothesis: on entry to each trip that both runs make, they agree on each loop phi
// wherever its agreement condition and `same_trips` hold. Those conditions speak only of values
// from before the loop, so they mean the same in every trip.
#pragma once

#include "analysis/proof/agreement.hpp"
#include "ir/liveness.hpp"

namespace relane::analysis {

/// What is known of one loop. It lasts from one round of the proof to the next.
struct LoopSummary {
  ir::Value head;
  /// Newer variables may change from trip to trip.
  BddTable::Variable last_invariant = 0;
  /// The kStillLooping phi, if lanes leave one by one.
  ir::Value active_phi{};
  /// Where the wave run makes each trip of the lane run, and the lane is active in no other.
  Bdd same_trips = Bdd::True;
};

/// The lanes that take part in a loop. All do, in one that lanes leave together.
struct LoopLanes {
  /// In the first trip.
  Bdd entered;
  /// In this trip.
  Bdd active;
  /// In the next, if the wave makes one.
  Bdd continues;
};

class LoopInduction {
 public:
  LoopInduction(const ir::Function& function, const ir::Liveness& live, Truth& truth,
                Agreement& agreement)
      : function_(function),
        live_(live),
        truth_(truth),
        table_(truth.table()),
        agreement_(agreement) {}

  /// Once for each loop, in program order.
  void add_loop(ir::Value head);
  LoopSummary& summary_of(ir::Value head);
  LoopLanes lanes_of(const LoopSummary& loop);

  /// Where `f` holds in every trip, as a formula over values from before the loop.
  Bdd in_all_trips(const LoopSummary& loop, Bdd f) {
    return table_.for_all_after(loop.last_invariant, f);
  }

  /// The base case: the hypothesis for `phi` so far, where it also holds on entry.
  Bdd hypothesis_for(ir::Value phi) {
    return table_.both(agreement_[phi], agreement_[function_[phi].args[0]]);
  }

  /// These follow the loop's body, in this order. `repeat` is the condition of its EndLoop.
  void find_same_trips(LoopSummary& loop, const LoopLanes& lanes, ir::Value repeat);
  /// The inductive step. Where it fails, it shrinks the hypothesis and returns false.
  bool check_hypotheses(const LoopSummary& loop, const LoopLanes& lanes, ir::Value repeat);
  Bdd agreement_on_exit(const ir::Inst& exit);

 private:
  Bdd of(ir::Value value) { return truth_.of(value); }
  Bdd implication(Bdd premise, Bdd f) { return table_.either(BddTable::negate(premise), f); }
  bool is_invariant(const LoopSummary& loop, ir::Value value, u32 depth = 2) const;
  template <typename Visit>
  void for_each_phi(ir::Value head, Visit visit);

  const ir::Function& function_;
  const ir::Liveness& live_;
  Truth& truth_;
  BddTable& table_;
  Agreement& agreement_;
  SmallVector<LoopSummary> loops_;
};

}  // namespace relane::analysis
