#include "spirv/loop_breaks.hpp"
#include "support/work.hpp"

namespace relane::spirv {

using ir::Op;
using ir::Value;

Value RestOfTrip::chosen(Value value) const {
  for (const Arm& arm : arms_) {
    const ir::Inst& inst = function_[value];
    if (inst.op == Op::Phi && inst.imm == arm.branch.id) value = inst.args[arm.then ? 0 : 1];
  }
  return value;
}

std::optional<bool> RestOfTrip::truth_of(Value condition, u32 depth) const {
  condition = chosen(condition);
  const ir::Inst& inst = function_[condition];
  if (inst.op == Op::Const) return inst.imm != 0;
  for (const Arm& arm : arms_) {
    const Value test = function_[arm.branch].args[0];
    if (test == condition) return arm.then;
    if (function_[test].op == Op::Not && function_[test].args[0] == condition) return !arm.then;
  }
  if (depth == 0 || (inst.op != Op::Not && inst.op != Op::And && inst.op != Op::Or)) return {};
  const std::optional<bool> first = truth_of(inst.args[0], depth - 1);
  if (inst.op == Op::Not) return first ? std::optional(!*first) : first;
  const bool deciding = inst.op == Op::Or;
  if (first == deciding) return first;
  const std::optional<bool> second = truth_of(inst.args[1], depth - 1);
  return second == deciding || first ? second : std::nullopt;
}

std::optional<bool> RestOfTrip::repeats() const {
  constexpr u32 kDeepest = 3;
  return truth_of(function_[Value{function_[loop_].imm}].args[0], kDeepest);
}

bool RestOfTrip::can_be_skipped(const ir::Liveness& live) const {
  const auto else_of = [&](const Arm& arm) { return function_[arm.branch].imm; };
  const auto end_of = [&](const Arm& arm) { return function_[Value{else_of(arm)}].imm; };
  const auto end_of_side = [&](const Arm& arm) { return arm.then ? else_of(arm) : end_of(arm); };
  const Value loop_end{function_[loop_].imm};
  u32 end = loop_end.id;
  for (const Arm& arm : arms_) {
    for (Value value{end_of(arm) + 1}; value.id < end; ++value.id) {
      WorkBudget::spend();
      const Op op = function_[value].op;
      const bool idle = op == Op::Phi || (has(op, ir::kPure) && !has(op, ir::kCrossLane));
      if (!idle && live[value] != 0) return false;
    }
    end = end_of_side(arm);
  }
  bool results_exist = true;
  for_each_after(function_, live, loop_end, Op::Exit, [&](Value exit) {
    const Value result = chosen(function_[exit].args[0]);
    results_exist &= result.id < end || ir::is_constant(function_[result].op);
  });
  return results_exist;
}

}  // namespace relane::spirv
