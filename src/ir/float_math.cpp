#include "ir/float_math.hpp"

#include "ir/bit_facts.hpp"

namespace relane::ir {

Value FloatMath::largest() const {
  const u32 top = format().infinity() - 1;
  return wide_ ? b_.constant64(join_halves(~0U, top)) : b_.constant(top);
}

// A host may negate by subtracting, which would flush a denormal.
Value FloatMath::neg(Value x) const {
  return (flags_ & kKeepDenormals) != 0 ? b_.bit_xor(x, kF32.sign()) : b_.op(Op::FNeg, x);
}

Value FloatMath::abs(Value x) const {
  return (flags_ & kKeepDenormals) != 0 ? b_.bit_and(x, ~kF32.sign()) : b_.op(Op::FAbs, x);
}

Value FloatMath::clamp(Value x, double low, double high) const {
  const Value raised = b_.op(Op::FMax, x, constant(low));
  return b_.op(Op::FMin, raised, constant(high));
}

Value FloatMath::summary(Value x) const {
  if (!wide_) return x;
  const Value sticky = b_.op(Op::MinU, b_.low(x), b_.constant(1));
  return b_.bit_or(b_.high(x), sticky);
}

Value FloatMath::biased_exponent(Value x) const {
  return b_.field(top(x), format().fraction_bits, format().exponent_bits);
}

Value FloatMath::is_ordinary(Value x) const {
  return b_.below(b_.add(magnitude_summary(x), ~0U), format().infinity() - 1);
}

Value FloatMath::signed_like(Value magnitude, Value word) const {
  const Value sign = b_.bit_and(word, format().sign());
  return with_top(magnitude, b_.bit_or(top(magnitude), sign));
}

Value FloatMath::power_of_two(Value exponent) const {
  const Value biased = b_.add(exponent, static_cast<u32>(format().bias()));
  return from_top(b_.shl(biased, format().fraction_bits));
}

// Three normal factors span the whole range. The most extreme comes last: if an earlier product was
// already denormal, the result is zero however that was rounded.
Value FloatMath::scale(Value x, Value exponent) const {
  if (b_.function().is_constant(exponent, 0)) return x;
  if (fits_signed(b_.function(), exponent, format().exponent_bits - 1)) {
    return mul(x, power_of_two(exponent));
  }
  const Value lowest = b_.constant(static_cast<u32>(1 - format().bias()));
  const Value highest = b_.constant(static_cast<u32>(format().bias()));
  std::array<Value, 3> steps;
  for (Value& step : steps) {
    step = b_.op(Op::MinS, b_.op(Op::MaxS, exponent, lowest), highest);
    exponent = b_.sub(exponent, step);
  }
  for (const Value step : {steps[2], steps[1], steps[0]}) {
    if (!b_.function().is_constant(step, 0)) x = mul(x, power_of_two(step));
  }
  return x;
}

FloatMath::Parts FloatMath::split(Value x) const {
  const FloatFormat layout = format();
  // A denormal f32's bits are a whole number of its smallest step, and no host flushes an f64.
  const u32 boost = wide_ ? 64 : 149;
  const Value boosted =
      wide_ ? mul(x, 0x1p64) : signed_like(from_unsigned(b_.bit_and(x, ~layout.sign())), x);
  const Value denormal = b_.eq(biased_exponent(x), 0);
  const Value normal = b_.select(denormal, boosted, x);

  const auto half_exponent = static_cast<u32>(layout.bias() - 1);
  const Value without_exponent = b_.bit_and(top(normal), ~layout.infinity());
  const Value fraction =
      with_top(normal, b_.bit_or(without_exponent, half_exponent << layout.fraction_bits));
  const Value offset =
      b_.select(denormal, b_.constant(half_exponent + boost), b_.constant(half_exponent));
  return {fraction, b_.sub(biased_exponent(normal), offset)};
}

FloatMath::Rounded FloatMath::exact_sum(Value x, Value y) const {
  const Value sum = add(x, y);
  const Value y_share = sub(sum, x);
  const Value x_error = sub(x, sub(sum, y_share));
  return {sum, add(x_error, sub(y, y_share))};
}

Value FloatMath::step_towards(Value x, Value error) const {
  const Value x_top = top(x);
  const Value inwards = b_.sar(b_.bit_xor(x_top, top(error)), 31);
  const Value step = b_.bit_or(inwards, 1);
  return b_.add(x, wide_ ? b_.pack(step, inwards) : step);
}

Value FloatMath::add_rounding_to_odd(Value x, Value y) const {
  const auto [sum, error] = exact_sum(x, y);
  const Value inexact = op(Op::FNe, error, constant(0));
  const Value steps = b_.bit_and(inexact, b_.bit_not(is_odd(sum)));
  return b_.select(steps, step_towards(sum, error), sum);
}

// If scaling drops one bit, an odd x is a false tie. If it drops more, rounding to odd avoids ties.
Value FloatMath::scale_inexact(Value x, Value error, Value exponent) const {
  const Value new_exponent = b_.add(biased_exponent(x), exponent);
  const Value drops_more = b_.op(Op::LtS, new_exponent, b_.constant(0));
  const Value drops_one = b_.eq(new_exponent, 0);
  const Value at_risk = b_.select(is_odd(x), drops_one, drops_more);
  const Value steps = b_.bit_and(at_risk, op(Op::FNe, error, constant(0)));
  return scale(b_.select(steps, step_towards(x, error), x), exponent);
}

Value truncate_to_half(Builder& b, Value x) {
  constexpr double kLargestHalf = 65504;
  const FloatMath math(b, kB32);
  const Value size = math.abs(x);
  const Value tiny = math.mul(math.op(Op::Trunc, math.mul(x, 0x1p24)), 0x1p-24);
  const Value capped = math.clamp(x, -kLargestHalf, kLargestHalf);
  const Value normal = b.bit_and(capped, ~low_mask(kF32.fraction_bits - kF16.fraction_bits));
  const Value finite = b.select(math.less(size, 0x1p-14), tiny, normal);
  return b.select(math.less(size, math.infinity()), finite, x);
}

}  // namespace relane::ir
