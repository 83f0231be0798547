// AMD divides in about ten instructions: v_div_scale on both operands, a reciprocal, Newton steps,
// v_div_fmas and v_div_fixup. Where the last of them is reached by exactly that route, the whole is
// one FDivRounded, and the steps die.
#include <bit>

#include "lift/alu/alu.hpp"
#include "lift/alu/float_unit.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Inst;
using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

class DivisionMatcher {
 public:
  DivisionMatcher(const Builder& b, Value denominator, Value numerator)
      : b_(b), denominator_(unflushed(denominator)), numerator_(unflushed(numerator)) {}

  bool is_final_step(Value value) const {
    const Inst& step = at(value);
    if (step.op != Op::DivFmas || ir::RoundingRule::unpack(step.imm).rounding != ir::Rounding{})
      return false;
    const Inst& flag = b_[step.args[3]];
    return flag.op == Op::DivRescales && has_operands(flag.args[0], flag.args[1]) &&
           corrects_quotient(step, kMostSteps);
  }

  bool flushes(Value final_step) const { return at(final_step).imm != 0; }

 private:
  static constexpr u32 kMostSteps = 3;

  Value unflushed(Value value) const {
    return b_[value].op == Op::FlushDenormal ? b_[value].args[0] : value;
  }
  const Inst& at(Value value) const { return b_[unflushed(value)]; }
  bool same(Value x, Value y) const { return unflushed(x) == unflushed(y); }
  bool has_operands(Value denominator, Value numerator) const {
    return same(denominator, denominator_) && same(numerator, numerator_);
  }
  bool is_one(Value value) const {
    return b_.function().is_constant(value, std::bit_cast<u32>(1.0F)) ||
           b_.function().constant64(value) == std::bit_cast<u64>(1.0);
  }

  bool is_scaled(Value value, Value original) const {
    const Inst& scale = at(value);
    return scale.op == Op::DivScale && same(scale.args[0], original) &&
           has_operands(scale.args[1], scale.args[2]);
  }

  /// Whether `step` is a fused multiply-add of `estimate` and the negated denominator. If it is
  /// flushed, a tiny numerator loses its remainder, and the quotient may be wrongly rounded.
  bool takes_away(const Inst& step, Value estimate) const {
    return step.op == Op::Fma && (step.flags & ir::kFlushes) == 0 &&
           either_order(step, [&](Value negated, Value other) {
             const Inst& sign = at(negated);
             return sign.op == Op::FNeg && same(other, estimate) &&
                    is_scaled(sign.args[0], denominator_);
           });
  }

  /// Whether `value` is the reciprocal after one to `steps` Newton steps.
  bool is_refined_reciprocal(Value value, u32 steps) const {
    const Inst& step = at(value);
    if (steps == 0 || step.op != Op::Fma) return false;
    const Value estimate = step.args[2];
    const bool refines = either_order(step, [&](Value error, Value other) {
      return same(other, estimate) && takes_away(at(error), estimate) && is_one(at(error).args[2]);
    });
    const Inst& first = at(estimate);
    const bool is_first =
        first.op == Op::FDiv && is_one(first.args[0]) && is_scaled(first.args[1], denominator_);
    return refines && (is_first || is_refined_reciprocal(estimate, steps - 1));
  }

  /// Whether `step` adds remainder * reciprocal to an estimate of the quotient.
  bool corrects_quotient(const Inst& step, u32 steps) const {
    const Value estimate = step.args[2];
    const bool corrects = either_order(step, [&](Value remainder, Value reciprocal) {
      return takes_away(at(remainder), estimate) && is_scaled(at(remainder).args[2], numerator_) &&
             is_refined_reciprocal(reciprocal, kMostSteps);
    });
    if (!corrects) return false;
    const Inst& earlier = at(estimate);
    if (earlier.op == Op::Fma) return steps > 0 && corrects_quotient(earlier, steps - 1);
    return earlier.op == Op::FMul && either_order(earlier, [&](Value scaled, Value reciprocal) {
             return is_scaled(scaled, numerator_) && is_refined_reciprocal(reciprocal, kMostSteps);
           });
  }

  template <typename Test>
  static bool either_order(const Inst& product, Test test) {
    return test(product.args[0], product.args[1]) || test(product.args[1], product.args[0]);
  }

  const Builder& b_;
  Value denominator_;
  Value numerator_;
};

/// Gives `quotient` its sign, and replaces it where the operands decide the result by themselves.
Value fix_up(FloatUnit& unit, Value quotient, Value denominator, Value numerator) {
  Builder& b = unit.b;
  const Value zero = unit.constant(0);
  const Value infinity = unit.infinity();
  // On bits, since a denormal quotient passes through on every host.
  Value size = unit.with_top(quotient, b.bit_and(unit.top(quotient), ~unit.format().sign()));
  const bool half = FloatUnit::is_half(unit.operands.instruction.dst.type);
  const auto out_of_range = [&](i32 exponent, Value nearest) {
    if (!unit.is_directed()) return nearest;
    const Value signs = b.bit_xor(unit.top(numerator), unit.top(denominator));
    const Value one = unit.signed_like(unit.constant(1), signs);
    return unit.abs(unit.rounded_scale(one, b.constant(static_cast<u32>(exponent))));
  };
  // An f16 overflows as it is narrowed, so that MODE can make it saturate.
  const Value is_finite = unit.is_finite(quotient);
  size = b.select(is_finite, size, half ? unit.constant(0x1p16) : out_of_range(4096, infinity));
  if (!half) {
    const Value top = unit.biased_exponent(numerator);
    const Value gap = b.sub(top, unit.biased_exponent(denominator));
    const auto lowest = static_cast<u32>(1 - unit.format().bias() - unit.precision());
    const Value underflows = b.op(Op::LtS, gap, b.constant(lowest));
    size = b.select(underflows, out_of_range(-4096, zero), size);
  }
  const Value from_zero = unit.is_zero(numerator);
  const Value vanishes = b.bit_or(from_zero, unit.is_infinite(denominator));
  const Value by_zero = unit.is_zero(denominator);
  const Value explodes = b.bit_or(by_zero, unit.is_infinite(numerator));
  size = b.select(explodes, infinity, b.select(vanishes, zero, size));

  Value invalid = b.bit_and(vanishes, explodes);
  for (const Value operand : {denominator, numerator})
    invalid = b.bit_or(invalid, unit.is_nan(operand));
  const Value top = unit.top(numerator);
  const Value result = unit.signed_like(size, b.bit_xor(top, unit.top(denominator)));
  return b.select(invalid, unit.nan(), result);
}

/// One quotient rounds up to the smallest normal only as a denormal: all ones over a power of two.
Value flushed_quotient(FloatUnit& unit, Value quotient, Value denominator, Value numerator) {
  Builder& b = unit.b;
  const Value next = b.add(numerator, unit.wide() ? b.constant64(1) : b.constant(1));
  const Value either = b.bit_or(next, denominator);
  const u32 smallest = unit.format().smallest_normal();
  const Value all_ones = b.eq(b.bit_and(unit.summary(either), smallest - 1), 0);
  const Value least = b.select(all_ones, b.constant(smallest + 1), b.constant(smallest));
  const Value zero = unit.signed_like(unit.constant(0), unit.top(quotient));
  return b.select(b.op(Op::LtU, unit.magnitude_summary(quotient), least), zero, quotient);
}

Value lift_scale_step(Operands& operands) {
  FloatUnit unit(operands, operands.instruction.dst.type);
  const Value x = unit.source(0);
  const Value denominator = unit.source(1);
  const Value numerator = unit.source(2);
  operands.carry_out = unit.op(Op::DivRescales, denominator, numerator);
  return unit.finish(unit.is_directed() ? unit.b.make({.op = Op::DivScale,
                                                       .imm = unit.rule().pack(),
                                                       .args = {x, denominator, numerator}})
                                        : unit.op(Op::DivScale, x, denominator, numerator));
}

Value lift_final_step(Operands& operands) {
  FloatUnit unit(operands, operands.instruction.dst.type);
  // It reads denormals whatever MODE says, which is why compilers restore MODE just before it.
  FloatUnit reader(operands, operands.instruction.dst.type, Denormals::Kept);
  const Value x = reader.source(0);
  const Value y = reader.source(1);
  const Value z = reader.source(2);
  return unit.finish(unit.b.make({.op = Op::DivFmas,
                                  .flags = ir::kExact | ir::kKeepDenormals,
                                  .imm = unit.rule().pack(),
                                  .args = {x, y, z, operands.condition(3)}}));
}

Value lift_fix_up(Operands& operands) {
  FloatUnit unit(operands, operands.instruction.dst.type);
  // MODE flushes the two operands, but neither the quotient nor the result.
  FloatUnit keeper(operands, operands.instruction.dst.type, Denormals::Kept);
  const Value quotient = keeper.source(0);
  const Value denominator = unit.source(1);
  const Value numerator = unit.source(2);
  const DivisionMatcher matcher(unit.b, denominator, numerator);
  if (!matcher.is_final_step(quotient)) {
    return keeper.finish(fix_up(unit, quotient, denominator, numerator));
  }
  if (!matcher.flushes(quotient)) {
    return keeper.finish(keeper.op(Op::FDivRounded, numerator, denominator));
  }
  const Value rounded = unit.op(Op::FDivRounded, numerator, denominator);
  return keeper.finish(flushed_quotient(unit, rounded, denominator, numerator));
}

}  // namespace

Value division_result(Operands& operands) {
  switch (operands.instruction.opcode) {
    case Opcode::v_div_scale_f32:
    case Opcode::v_div_scale_f64: return lift_scale_step(operands);
    case Opcode::v_div_fmas_f32:
    case Opcode::v_div_fmas_f64: return lift_final_step(operands);
    case Opcode::v_div_fixup_f16:
    case Opcode::v_div_fixup_f32:
    case Opcode::v_div_fixup_f64: return lift_fix_up(operands);
    default: return {};
  }
}

}  // namespace relane::lift
