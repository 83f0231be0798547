#include "passes/lanes/wave_idioms.hpp"

#include "ir/builder.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

/// Each of these gives the part of `value` that it names, or none if `value` is something else.
/// None is nothing, so they nest.
class IdiomMatcher {
 public:
  explicit IdiomMatcher(const ir::Function& function)
      : function_(function), is_wide_(function.header.wave_size == 64) {}

  Value operand(Value value, Op op) const {
    return function_[value].op == op ? function_[value].args[0] : Value{};
  }
  /// The x of `x op constant`.
  Value operand(Value value, Op op, u32 constant) const {
    return function_.is_constant(function_[value].args[1], constant) ? operand(value, op) : Value{};
  }
  Value ballot_mask(Value value, u32 half) const {
    return function_[value].imm == half ? operand(value, Op::Ballot) : Value{};
  }
  /// Instructions that take a lane's number use only its low bits.
  Value lane_number(Value value) const {
    const Value whole = operand(value, Op::And, function_.header.wave_size - 1);
    return whole ? whole : value;
  }

  /// The mask for which `value` is `first(half 0) op second(half 1)`, in either order.
  template <typename First, typename Second>
  Value joined(Value value, Op op, First first, Second second) const {
    const ir::Inst& inst = function_[value];
    for (u32 i = 0; i < 2 && inst.op == op; ++i) {
      const Value mask = first(inst.args[i]);
      if (mask && mask == second(inst.args[1 - i])) return mask;
    }
    return {};
  }

  Value first_of(Value lane) const {
    const auto lowest = [&](Value x, u32 half) {
      return ballot_mask(operand(x, Op::FindLsb), half);
    };
    if (!is_wide_) return lowest(lane_number(lane), 0);
    return joined(
        lane_number(lane), Op::MinU, [&](Value x) { return lowest(x, 0); },
        [&](Value x) { return lowest(operand(x, Op::Or, 32), 1); });
  }

  /// The wave's last lane less the leading zeros.
  Value last_of(Value lane) const {
    const auto zeros = [&](Value x, u32 half) {
      const Value highest = joined(
          x, Op::Or, [&](Value y) { return operand(y, Op::ShrS, 31); },
          [&](Value y) { return operand(y, Op::Xor, 31); });
      return ballot_mask(operand(highest, Op::FindMsbU), half);
    };
    const ir::Inst& difference = function_[lane_number(lane)];
    if (difference.op != Op::Sub ||
        !function_.is_constant(difference.args[0], function_.header.wave_size - 1)) {
      return {};
    }
    if (!is_wide_) return zeros(difference.args[1], 0);
    return joined(
        difference.args[1], Op::MinU, [&](Value x) { return zeros(x, 1); },
        [&](Value x) { return zeros(operand(x, Op::Or, 32), 0); });
  }

  /// Whether `value` is how many lanes of that half lie below the lane's own.
  bool is_lanes_below(Value value, u32 half) const {
    const auto is_lane = [&](Value x) { return function_[x].op == Op::LaneId; };
    if (half == 0) return is_lane(is_wide_ ? operand(value, Op::MinU, 32) : value);
    return is_wide_ && is_lane(operand(value, Op::Sub)) &&
           is_lanes_below(function_[value].args[1], 0);
  }

  template <typename OfHalf>
  Value sum_of_halves(Value value, OfHalf of_half) const {
    if (!is_wide_) return of_half(value, 0);
    return joined(
        value, Op::Add, [&](Value x) { return of_half(x, 0); },
        [&](Value x) { return of_half(x, 1); });
  }

  Value count_of(Value value) const {
    return sum_of_halves(
        value, [&](Value x, u32 half) { return ballot_mask(operand(x, Op::BitCount), half); });
  }

  Value prefix_count_of(Value value) const {
    if (function_[value].op == Op::LaneId) return ir::Builder::kTrue;
    return sum_of_halves(value, [&](Value x, u32 half) {
      const Value field = operand(x, Op::BitCount);
      const Value mask = ballot_mask(operand(field, Op::ExtractU, 0), half);
      return mask && is_lanes_below(function_[field].args[2], half) ? mask : Value{};
    });
  }

  Value elected_by_bit(Value low, Value high) const {
    if (function_.is_constant(low, 1) && (!is_wide_ || function_.is_constant(high, 0)))
      return ir::Builder::kTrue;
    const Value bit = is_wide_ ? operand(low, Op::Low) : low;
    const Value one = operand(bit, Op::Shl);
    const bool is_one_bit = is_wide_
                                ? operand(high, Op::High) == bit && function_.constant64(one) == 1U
                                : function_.is_constant(one, 1);
    return is_one_bit ? first_of(function_[bit].args[1]) : Value{};
  }

  Value elected_from(Value test) const {
    const auto [x, y, z, w] = function_[test].args;
    if (function_[test].op == Op::LaneBit) return elected_by_bit(x, y);
    if (function_[test].op != Op::Eq) return {};
    if (function_.is_constant(y, 0)) return prefix_count_of(x);
    if (function_[x].op == Op::LaneId) return first_of(y);
    return function_[y].op == Op::LaneId ? first_of(x) : Value{};
  }

 private:
  const ir::Function& function_;
  bool is_wide_;
};

}  // namespace

Value first_lane_read_in(const ir::Function& function, Value value) {
  const ir::Inst& inst = function[value];
  if (inst.op != Op::Select) return value;
  const ir::Inst& any = function[inst.args[0]];
  const ir::Inst& read = function[inst.args[1]];
  const bool matches = any.op == Op::Any && read.op == Op::ReadFirst && any.args[0] == read.args[0];
  return matches ? inst.args[1] : value;
}

Value mask_counted_by(const ir::Function& function, Value count) {
  return IdiomMatcher(function).count_of(count);
}

Value mask_counted_below_by(const ir::Function& function, Value count) {
  return IdiomMatcher(function).prefix_count_of(count);
}

Value mask_whose_first_is(const ir::Function& function, Value lane) {
  return IdiomMatcher(function).first_of(lane);
}

Value mask_whose_last_is(const ir::Function& function, Value lane) {
  return IdiomMatcher(function).last_of(lane);
}

Value mask_elected_from(const ir::Function& function, Value test) {
  return IdiomMatcher(function).elected_from(test);
}

}  // namespace relane::passes
