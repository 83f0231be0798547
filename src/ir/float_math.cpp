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

Value FloatMath::add_rounding_to_odd(Value x, Value y) const {
  const Value sum = add(x, y);
  const Value y_share = sub(sum, x);
  const Value x_error = sub(x, sub(sum, y_share));
  const Value error = add(x_error, sub(y, y_share));

  const Value rounded_outwards = b_.shr(b_.bit_xor(top(sum), top(error)), 31);
  Value odd;
  if (wide_) {
    const Value low = b_.low(sum);
    const Value borrow = b_.select(b_.eq(low, 0), rounded_outwards, b_.constant(0));
    const Value odd_low = b_.bit_or(b_.sub(low, rounded_outwards), 1);
    odd = b_.pack(odd_low, b_.sub(top(sum), borrow));
  } else {
    odd = b_.bit_or(b_.sub(sum, rounded_outwards), 1);
  }
  return b_.select(op(Op::FNe, error, constant(0)), odd, sum);
}

}  // namespace relane::ir
