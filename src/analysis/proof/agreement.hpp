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
  Agreement(const ir::Function& function, Truth& truth, const LaneRun& lane_run, Bdd launched);

  Bdd& operator[](ir::Value value) { return conditions_[value]; }

  Bdd on_operands(const ir::Inst& inst) {
    Bdd result = Bdd::True;
    for (const ir::Value arg : inst.args) {
      if (!arg) break;
      result = table_.both(result, conditions_[arg]);
    }
    return result;
  }

  /// For a pure operation within one lane. `operands` is `on_operands(inst)`.
  Bdd on_arithmetic(const ir::Inst& inst, Bdd operands);
  Bdd on_cross_lane(const ir::Inst& inst);
  Bdd on_phi(ir::Value phi, const ir::Inst& inst);

  /// Where the runs agree on a formula as a whole, though they may not on the votes within it.
  Bdd on_formula(Bdd formula) {
    u32 fuel = kFuel;
    return on_formula(formula, fuel);
  }

  /// Where, in both runs, selects and phis only pass the older `original` on to `value`.
  Bdd is_copy(ir::Value value, ir::Value original) {
    u32 fuel = kFuel;
    return is_copy(value, original, fuel);
  }

 private:
  /// How many nodes one search may visit.
  static constexpr u32 kFuel = 48;

  Bdd of(ir::Value value) { return truth_.of(value); }
  Uniform uniformity(ir::Value value);
  Bdd on_choice(ir::Value condition, ir::Value x, ir::Value y);
  Bdd on_logic(const ir::Inst& inst, Bdd operands);
  Bdd on_formula(Bdd formula, u32& fuel);
  Bdd is_copy(ir::Value value, ir::Value original, u32& fuel);
  Bdd is_empty_in_wave(Bdd mask, u32& fuel);

  const ir::Function& function_;
  Truth& truth_;
  BddTable& table_;
  const LaneRun& lane_run_;
  ir::ValueMap<Bdd> conditions_;
  /// Lane 0, if the workgroup has no other thread.
  std::optional<Bdd> only_lane_;
  std::optional<ir::ValueMap<Uniform>> uniformity_;
};

}  // namespace relane::analysis
