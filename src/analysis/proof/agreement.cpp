#include "analysis/proof/agreement.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

Agreement::Agreement(const ir::Function& function, Truth& truth, const LaneRun& lane_run,
                     Bdd launched)
    : function_(function),
      truth_(truth),
      table_(truth.table()),
      lane_run_(lane_run),
      conditions_(function, Bdd::True) {
  if (function.header.grouping == ir::Grouping::Workgroup && function.header.thread_count() == 1) {
    only_lane_ = launched;
  }
}

Uniform Agreement::uniformity(Value value) {
  if (!uniformity_) uniformity_ = find_uniformity(function_);
  return (*uniformity_)[value];
}

Bdd Agreement::on_arithmetic(const ir::Inst& inst, Bdd operands) {
  if (operands == Bdd::True) return operands;
  if (inst.op == Op::Select) return on_choice(inst.args[0], inst.args[1], inst.args[2]);
  const bool is_logic = inst.type == ir::kBool && (inst.op == Op::And || inst.op == Op::Or);
  return is_logic ? on_logic(inst, operands) : operands;
}

/// An operand that is false in both runs decides an And by itself, and a true one an Or.
Bdd Agreement::on_logic(const ir::Inst& inst, Bdd operands) {
  Bdd result = operands;
  for (const Value arg : {inst.args[0], inst.args[1]}) {
    const Bdd decides = inst.op == Op::And ? BddTable::negate(of(arg)) : of(arg);
    result = table_.either(result, table_.both(conditions_[arg], decides));
  }
  return result;
}

/// Both runs choose the same side and agree on it, or else the two sides are one value.
Bdd Agreement::on_choice(Value condition, Value x, Value y) {
  const Bdd chosen = table_.choose(of(condition), conditions_[x], conditions_[y]);
  if (conditions_[condition] == Bdd::True) return chosen;
  const Bdd either_way =
      function_[y].op == Op::Undef ? Bdd::False : table_.both(conditions_[y], is_copy(x, y));
  return table_.either(table_.both(conditions_[condition], chosen), either_way);
}

Bdd Agreement::on_phi(Value phi, const ir::Inst& inst) {
  const Value condition = condition_of(function_, Value{inst.imm});
  const Bdd as_choice = on_choice(condition, inst.args[0], inst.args[1]);
  if (inst.type != ir::kBool || as_choice == Bdd::True) return as_choice;
  // A flag may be sure for some lanes whichever way the votes behind it went, as after a break.
  u32 fuel = table_.fuel_for_search(kFuel * 4);
  return table_.either(as_choice, on_formula(of(phi), fuel));
}

Bdd Agreement::is_copy(Value value, Value original, u32& fuel) {
  if (value == original) return Bdd::True;
  const ir::Inst& inst = function_[value];
  if (inst.type == ir::kBool) {
    return table_.both(conditions_[value], table_.same(of(value), of(original)));
  }
  if (fuel == 0 || value.id < original.id || (inst.op != Op::Select && inst.op != Op::Phi)) {
    return Bdd::False;
  }
  --fuel;
  const u32 first = inst.op == Op::Select ? 1 : 0;
  const Bdd if_false = is_copy(inst.args[first + 1], original, fuel);
  if (inst.op == Op::Phi && if_false == Bdd::False) return if_false;
  const Bdd if_true = is_copy(inst.args[first], original, fuel);
  if (inst.op == Op::Phi) return table_.both(if_true, if_false);
  return table_.both(conditions_[inst.args[0]], table_.choose(of(inst.args[0]), if_true, if_false));
}

/// The rule for a choice, applied to each node of the diagram.
Bdd Agreement::on_formula(Bdd formula, u32& fuel) {
  const BddTable::Variable variable = table_.top(formula);
  if (variable == 0) return Bdd::True;
  if (fuel == 0) return Bdd::False;
  --fuel;
  const Bdd high = table_.branch(formula, true);
  const Bdd low = table_.branch(formula, false);
  const Bdd on_high = on_formula(high, fuel);
  const Bdd on_low = on_formula(low, fuel);
  const Bdd either_way = table_.both(table_.both(on_high, on_low), table_.same(high, low));
  const Value source = truth_.source_of(variable);
  if (!source || lane_run_.is_vote(variable)) return either_way;
  const Bdd chosen = table_.choose(table_.of_variable(variable), on_high, on_low);
  return table_.either(either_way, table_.both(conditions_[source], chosen));
}

/// Where uniform values that the runs agree on make `mask` false, whatever its other variables are.
/// No lane of the wave has it then.
Bdd Agreement::is_empty_in_wave(Bdd mask, u32& fuel) {
  const BddTable::Variable variable = table_.top(mask);
  if (variable == 0) return BddTable::negate(mask);
  if (fuel == 0) return Bdd::False;
  --fuel;
  const Value source = truth_.source_of(variable);
  const Bdd high = is_empty_in_wave(table_.branch(mask, true), fuel);
  const bool uniform = source && !lane_run_.is_vote(variable) && uniformity(source) != Uniform::No;
  if (!uniform && high == Bdd::False) return high;
  const Bdd low = is_empty_in_wave(table_.branch(mask, false), fuel);
  if (!uniform) return table_.both(high, low);
  return table_.both(conditions_[source], table_.choose(table_.of_variable(variable), high, low));
}

Bdd Agreement::on_cross_lane(const ir::Inst& inst) {
  const Value operand = inst.args[inst.op == Op::ReadFirst ? 1 : 0];
  const bool takes_mask = inst.op == Op::Any || inst.op == Op::Ballot || inst.op == Op::ReadFirst;
  // With one lane launched, a mask of launched lanes holds no other.
  if (takes_mask && only_lane_ && table_.implies(of(inst.args[0]), *only_lane_)) {
    return table_.both(*only_lane_, table_.both(conditions_[inst.args[0]], conditions_[operand]));
  }
  switch (inst.op) {
    case Op::Any: {
      u32 fuel = kFuel / 4;
      const Bdd empty = is_empty_in_wave(of(operand), fuel);
      return table_.both(conditions_[operand], table_.either(of(operand), empty));
    }
    case Op::QuadAny: return table_.both(conditions_[operand], of(operand));
    case Op::ReadFirst:
      if (uniformity(operand) == Uniform::No) return Bdd::False;
      return table_.both(conditions_[operand],
                         table_.both(conditions_[inst.args[0]], of(inst.args[0])));
    case Op::ReadLane:
      // Any less than True, and the lane that is read may not have loaded what this one did.
      return uniformity(operand) != Uniform::No && conditions_[operand] == Bdd::True ? Bdd::True
                                                                                     : Bdd::False;
    default: return Bdd::False;
  }
}

}  // namespace relane::analysis
