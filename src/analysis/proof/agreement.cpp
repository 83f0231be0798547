#include "analysis/proof/agreement.hpp"

#include <utility>

#include "analysis/choice.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

Agreement::Agreement(const ir::Function& function, Truth& truth, const LaneRun& lane_run,
                     Bdd launched, Lanes lanes)
    : function_(function),
      truth_(truth),
      table_(truth.table()),
      lane_run_(lane_run),
      conditions_(function, Bdd::True),
      uniformity_(function, lanes == Lanes::Apart ? Among::LanesThatLoad : Among::AllLanes) {
  if (lanes == Lanes::Apart && function.header.grouping == ir::Grouping::Workgroup &&
      function.header.thread_count() == 1) {
    only_lane_ = launched;
  }
}

Uniform Agreement::uniformity(Value value) { return uniformity_[value]; }

Bdd Agreement::on_arithmetic(Value value, Bdd operands) {
  if (operands == Bdd::True) return operands;
  const ir::Inst& inst = function_[value];
  if (inst.op == Op::Select) return on_choice(value, inst.args[0], inst.args[1], inst.args[2]);
  const bool is_logic = inst.type == ir::kBool && (inst.op == Op::And || inst.op == Op::Or);
  return is_logic ? or_on_formula(value, on_logic(inst, operands)) : operands;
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

/// A flag may be sure for some lanes whichever way the votes behind it went, as after a break.
Bdd Agreement::or_on_formula(Value flag, Bdd known) {
  return known == Bdd::True ? known : table_.either(known, on_formula(of(flag)));
}

/// Both runs choose the same side and agree on it, or else the two sides are equal.
Bdd Agreement::on_choice(Value value, Value condition, Value x, Value y) {
  const Bdd chosen = table_.choose(of(condition), conditions_[x], conditions_[y]);
  const Bdd same_side = table_.both(conditions_[condition], chosen);
  if (function_[value].type == ir::kBool) return or_on_formula(value, same_side);
  if (conditions_[condition] == Bdd::True) return same_side;
  const Bdd equal = are_equal(x, y);
  if (equal == Bdd::False) return same_side;
  return table_.either(same_side,
                       table_.both(equal, table_.either(conditions_[x], conditions_[y])));
}

Bdd Agreement::on_phi(Value phi, const ir::Inst& inst) {
  return on_choice(phi, condition_of(function_, Value{inst.imm}), inst.args[0], inst.args[1]);
}

Bdd Agreement::are_equal(Value x, Value y, u32& fuel) {
  if (x.id < y.id) std::swap(x, y);
  const ir::Inst& inst = function_[x];
  if (inst.op == Op::Undef || function_[y].op == Op::Undef) return Bdd::False;
  if (x == y) return Bdd::True;
  if (fuel == 0) return Bdd::False;
  --fuel;
  if (inst.type == ir::kBool) return holds_in_both(table_.same(of(x), of(y)));
  // A constant has no age, so the other side may be the older.
  if (inst.op == Op::Const) return is_choice(function_[y]) ? is_chosen(y, x, fuel) : Bdd::False;
  if (is_choice(inst)) return is_chosen(x, y, fuel);

  // The two arms of a branch may each work out the same thing.
  const ir::Inst& other = function_[y];
  if (ir::group_of(inst.op) != ir::Group::Arithmetic || inst.op != other.op ||
      inst.imm != other.imm || inst.flags != other.flags || inst.type != other.type ||
      function_[inst.args[0]].type != function_[other.args[0]].type) {
    return Bdd::False;
  }
  Bdd result = Bdd::True;
  for (u32 i = 0; i < inst.args.size() && result != Bdd::False; ++i) {
    result = table_.both(result, are_equal(inst.args[i], other.args[i], fuel));
  }
  return result;
}

Bdd Agreement::is_chosen(Value choice, Value wanted, u32& fuel) {
  const Choice sides = sides_of(function_, choice);
  const Bdd if_false = are_equal(sides.if_false, wanted, fuel);
  const Bdd if_true = are_equal(sides.if_true, wanted, fuel);
  if (if_true == if_false) return if_true;
  const Bdd chosen = table_.choose(of(sides.condition), if_true, if_false);
  return table_.either(table_.both(if_true, if_false),
                       table_.both(conditions_[sides.condition], chosen));
}

/// The rule for a choice, applied to each node of the diagram.
Bdd Agreement::holds_in_both(Bdd formula, u32& fuel) {
  constexpr auto kNotWorkedOut = static_cast<Bdd>(~0U);
  const BddTable::Variable variable = table_.top(formula);
  if (variable == 0) return formula;
  const auto id = static_cast<u32>(formula);
  if (id >= in_both_.size()) in_both_.resize(size_t{table_.id_limit()} + 32, kNotWorkedOut);
  if (in_both_[id] != kNotWorkedOut) return in_both_[id];
  if (fuel == 0) return Bdd::False;
  --fuel;
  const Bdd high = holds_in_both(table_.branch(formula, true), fuel);
  const Bdd low = holds_in_both(table_.branch(formula, false), fuel);
  const Value source = truth_.source_of(variable);
  const Bdd agreed = source ? conditions_[source] : Bdd::False;
  Bdd result = formula;
  if (lane_run_.is_vote(variable)) {
    // Runs that agree on a vote which the lane did not cause both have no other lane's.
    const Bdd no_others = table_.both(agreed, BddTable::negate(of(function_[source].args[0])));
    result = table_.both(low, table_.either(high, no_others));
  } else {
    if (high != table_.branch(formula, true) || low != table_.branch(formula, false)) {
      result = table_.choose(table_.of_variable(variable), high, low);
    }
    if (agreed != Bdd::True) {
      result = table_.either(table_.both(high, low), table_.both(agreed, result));
    }
  }
  if (fuel != 0) in_both_[id] = result;
  return result;
}

/// Where a uniform part of `mask` is false. It finds flags that earlier votes went into, which the
/// diagram does not show to be uniform.
Bdd Agreement::is_switched_off(Value mask, u32 depth) {
  const ir::Inst& inst = function_[mask];
  if (uniformity(mask) != Uniform::No) {
    return table_.both(conditions_[mask], BddTable::negate(of(mask)));
  }
  if (inst.op != Op::And || depth == 0) return Bdd::False;
  const Bdd first = is_switched_off(inst.args[0], depth - 1);
  return table_.either(first, is_switched_off(inst.args[1], depth - 1));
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
      const Bdd empty =
          table_.either(is_empty_in_wave(of(operand), fuel), is_switched_off(operand, 2));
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
