#include "analysis/loop_counters.hpp"

#include <algorithm>

#include "analysis/choice.hpp"
#include "ir/fold/fold.hpp"
#include "support/work.hpp"

namespace relane::analysis {

using ir::Op;
using ir::Value;

namespace {

constexpr u32 kCounterFuel = 24;

Value search_for_counter(const ir::Function& function, Value value, u32& fuel) {
  const ir::Inst& inst = function[value];
  if (inst.op == Op::LoopPhi && inst.type == ir::kB32) return value;
  if (fuel == 0 || (!has(inst.op, ir::kInteger) && inst.op != Op::Select)) return {};
  --fuel;
  for (const Value arg : inst.args) {
    if (const Value counter = search_for_counter(function, arg, fuel)) return counter;
  }
  return {};
}

/// Evaluates expressions of one counter and constants.
class CounterTrip {
 public:
  CounterTrip(const ir::Function& function, Value counter, u32 bits)
      : function_(function), counter_(counter), bits_(bits) {}

  std::optional<u32> evaluate(Value value) {
    fuel_ = kCounterFuel;
    return search(value);
  }

  /// As `evaluate`, but a branch that may leave the counter as it is counts as changing it.
  std::optional<u32> next() {
    Value value = function_[counter_].args[1];
    for (u32 step = 0; step < kCounterFuel && is_choice(function_[value]); ++step) {
      const Choice sides = sides_of(function_, value);
      if (evaluate(sides.condition) || (sides.if_true != counter_ && sides.if_false != counter_))
        break;
      value = sides.if_true == counter_ ? sides.if_false : sides.if_true;
    }
    return evaluate(value);
  }

 private:
  std::optional<u32> search(Value value) {
    const ir::Inst& inst = function_[value];
    if (value == counter_) return bits_;
    if (inst.op == Op::Const) return inst.imm;
    if (fuel_ == 0 || (inst.type != ir::kB32 && inst.type != ir::kBool)) return std::nullopt;
    --fuel_;
    WorkBudget::spend();
    if (is_choice(inst)) {
      const Choice sides = sides_of(function_, value);
      const std::optional<u32> condition = search(sides.condition);
      return condition ? search(*condition != 0 ? sides.if_true : sides.if_false) : condition;
    }
    if (!has(inst.op, ir::kInteger)) return std::nullopt;
    std::array<u32, 4> args{};
    for (u32 i = 0; i < args.size() && inst.args[i]; ++i) {
      const std::optional<u32> arg = search(inst.args[i]);
      if (!arg) return arg;
      args[i] = *arg;
    }
    const std::optional<u32> result = ir::evaluate(inst.op, args);
    return result && inst.type == ir::kBool ? *result & 1 : result;
  }

  const ir::Function& function_;
  Value counter_;
  u32 bits_;
  u32 fuel_ = 0;
};

Value repeat_of(const ir::Function& function, Value loop_phi) {
  Value loop = loop_phi;
  while (function[loop].op != Op::Loop) --loop.id;
  WorkBudget::spend(loop_phi.id - loop.id);
  return function[Value{function[loop].imm}].args[0];
}

/// An inner loop may start from an outer loop's counter, as in a bitonic sort.
SmallVector<u32> list_counter_values(const ir::Function& function, Value counter, bool may_nest) {
  const Value initial = function[counter].args[0];
  const Value outer = may_nest ? find_counter(function, initial) : Value{};
  const Value repeat = repeat_of(function, counter);
  SmallVector<u32> values;
  for (const u32 around :
       outer ? list_counter_values(function, outer, false) : SmallVector<u32>{0}) {
    std::optional<u32> bits = CounterTrip(function, outer, around).evaluate(initial);
    while (!bits || std::ranges::find(values, *bits) == values.end()) {
      if (!bits || values.size() == kMostCounterValues) return {};
      CounterTrip trip(function, counter, values.push_back(*bits));
      if (trip.evaluate(repeat) == 0U) break;
      bits = trip.next();
    }
  }
  return values;
}

}  // namespace

Value find_counter(const ir::Function& function, Value value) {
  u32 fuel = kCounterFuel;
  return search_for_counter(function, value, fuel);
}

SmallVector<u32> values_of_counter(const ir::Function& function, Value counter) {
  return list_counter_values(function, counter, true);
}

}  // namespace relane::analysis
