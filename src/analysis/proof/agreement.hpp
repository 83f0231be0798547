// The fact that the proof keeps for each value, and the rules that derive it outside loops. See
// "The invariant" and "Rules for values" in docs/per-lane-proof.md.
#pragma once

#include <optional>

#include "analysis/proof/lane_run.hpp"
#include "analysis/uniformity.hpp"

namespace relane::analysis {

/// For each value, a condition under which the wave run and the lane run give it the same bits.
/// A smaller condition is always safe, so a rule that runs out of fuel gives False.
class Agreement {
 public:
  /// `launched` is the lanes that hold a thread.
  Agreement(const ir::Function& function, Truth& truth, const LaneRun& lane_run, Bdd launched,
            Lanes lanes);

  Bdd& operator[](ir::Value value) { return conditions_[value]; }

  Bdd on_operands(const ir::Inst& inst) {
    Bdd result = Bdd::True;
    for (const ir::Value arg : inst.args) {
      if (!arg) break;
      result = table_.both(result, conditions_[arg]);
    }
    return result;
  }

  /// For a pure operation within one lane. `operands` is `on_operands` of it.
  Bdd on_arithmetic(ir::Value value, Bdd operands);
  Bdd on_cross_lane(const ir::Inst& inst);
  Bdd on_phi(ir::Value phi, const ir::Inst& inst);

  /// Where a formula is true in both runs, though they may not agree on the votes within it.
  Bdd holds_in_both(Bdd formula) {
    u32 fuel = table_.fuel_for_search(4 * kFuel);
    return holds_in_both(formula, fuel);
  }
  Bdd on_formula(Bdd formula) {
    const Bdd holds = holds_in_both(formula);
    return table_.either(holds, holds_in_both(BddTable::negate(formula)));
  }
  /// `known`, and wherever else the runs agree on the formula of `flag`.
  Bdd or_on_formula(ir::Value flag, Bdd known);
  /// Where, in each of the runs, the two have the same bits.
  Bdd are_equal(ir::Value x, ir::Value y) {
    u32 fuel = table_.fuel_for_search(kFuel);
    return are_equal(x, y, fuel);
  }

  /// Conditions change from one round of the proof to the next.
  void begin_round() { in_both_.clear(); }

 private:
  /// How many nodes one search may visit.
  static constexpr u32 kFuel = 48;

  Bdd of(ir::Value value) { return truth_.of(value); }
  Uniform uniformity(ir::Value value);
  Bdd on_choice(ir::Value value, ir::Value condition, ir::Value x, ir::Value y);
  Bdd on_logic(const ir::Inst& inst, Bdd operands);
  Bdd holds_in_both(Bdd formula, u32& fuel);
  Bdd are_equal(ir::Value x, ir::Value y, u32& fuel);
  Bdd is_chosen(ir::Value choice, ir::Value wanted, u32& fuel);
  Bdd is_switched_off(ir::Value mask, u32 depth);
  Bdd is_empty_in_wave(Bdd mask, u32& fuel);

  const ir::Function& function_;
  Truth& truth_;
  BddTable& table_;
  const LaneRun& lane_run_;
  ir::ValueMap<Bdd> conditions_;
  /// The results of `holds_in_both`, by the id of its argument.
  SmallVector<Bdd, 128> in_both_;
  /// Lane 0, if the workgroup has no other thread.
  std::optional<Bdd> only_lane_;
  LazyUniformity uniformity_;
};

}  // namespace relane::analysis
