#include "ir/float_math.hpp"

#include "ir/known_bits/possible_bits.hpp"

namespace relane::ir {

Value FloatMath::largest() const {
  const u32 top = format().infinity() - 1;
  return wide_ ? b_.constant64(join_halves(~0U, top)) : b_.constant(top);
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
  if ((flags_ & kKeepDenormals) != 0) return scale_by_bits(x, exponent);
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

Value FloatMath::scale_by_bits(Value x, Value exponent) const {
  const FloatFormat layout = format();
  const Parts parts = split(x);
  const auto limit = static_cast<u32>(4 * layout.bias());
  const Value bounded =
      b_.op(Op::MinS, b_.op(Op::MaxS, exponent, b_.constant(0 - limit)), b_.constant(limit));
  const Value total = b_.add(parts.exponent, bounded);
  const auto fraction_times_two_to = [&](Value power) {
    return with_top(parts.fraction,
                    b_.add(top(parts.fraction), b_.shl(power, layout.fraction_bits)));
  };
  // Any further below the denormals, it rounds to zero all the same.
  const Value above_smallest = b_.op(Op::MaxS, b_.add(total, static_cast<u32>(layout.bias() - 1)),
                                     b_.constant(static_cast<u32>(-precision() - 2)));
  const Value tiny = from_smallest_normals(fraction_times_two_to(above_smallest));
  const Value overflows = b_.op(Op::LtS, b_.constant(static_cast<u32>(layout.bias() + 1)), total);
  const Value overflowed = signed_like(infinity(), top(x));
  const Value large = b_.select(overflows, overflowed, fraction_times_two_to(total));
  const Value result = b_.select(b_.op(Op::LeS, above_smallest, b_.constant(0)), tiny, large);
  return b_.select(is_ordinary(x), result, x);
}

// With the exponent of 1, a denormal's bits are 1 more than the answer.
Value FloatMath::in_smallest_normals(Value x) const {
  const FloatFormat layout = format();
  const u32 one = static_cast<u32>(layout.bias()) << layout.fraction_bits;
  const Value size = b_.bit_and(top(x), ~layout.sign());
  const Value tiny = moderate().sub(with_top(x, b_.bit_or(size, one)), constant(1));
  const Value signed_tiny = signed_like(tiny, top(x));
  const Value normal = with_top(x, b_.add(top(x), one - layout.smallest_normal()));
  return b_.select(b_.below(size, layout.smallest_normal()), signed_tiny, normal);
}

Value FloatMath::from_smallest_normals(Value x) const {
  const FloatFormat layout = format();
  const u32 one = static_cast<u32>(layout.bias()) << layout.fraction_bits;
  const Value size = b_.bit_and(top(x), ~layout.sign());
  const Value rounded = moderate().add(with_top(x, size), constant(1));
  const Value tiny = signed_like(with_top(rounded, b_.add(top(rounded), 0 - one)), top(x));
  const Value normal = with_top(x, b_.add(top(x), layout.smallest_normal() - one));
  return b_.select(b_.below(size, one), tiny, normal);
}

// Twice the result is normal wherever that matters, so every host rounds it alike.
Value FloatMath::flushed_product(Value x, Value y, Value z) const {
  const FloatFormat layout = format();
  const Value twice_x = add(x, x);
  const Value twice = z ? fma(twice_x, y, add(z, z)) : mul(twice_x, y);
  const Value result = z ? fma(x, y, z) : mul(x, y);
  const Value field = b_.bit_and(top(twice), layout.infinity());
  const Value zero = from_top(b_.bit_and(top(twice), layout.sign()));
  const Value halved = with_top(twice, b_.add(top(twice), 0 - layout.smallest_normal()));
  const Value tiny = b_.select(b_.below(field, 2 * layout.smallest_normal()), zero, halved);
  return b_.select(b_.below(field, 3 * layout.smallest_normal()), tiny, result);
}

FloatMath::Parts FloatMath::split(Value x) const {
  const FloatFormat layout = format();
  const auto boost = static_cast<u32>(layout.bias() - 1);
  const Value boosted = in_smallest_normals(x);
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

Value FloatMath::fma_rounding_to_odd(Value x, Value y, Value z) const {
  const Value result = fma(x, y, z);
  const auto [gap, gap_error] = exact_sum(z, neg(result));
  const Value error = add(fma(x, y, gap), gap_error);
  // A product that left z as it was may be too small for any float, but its sign is known.
  const Value x_is_zero = is_zero(x);
  const Value no_product = b_.bit_or(x_is_zero, is_zero(y));
  const Value x_top = top(x);
  const Value direction = signed_like(constant(1), b_.bit_xor(x_top, top(y)));
  const Value lost = b_.select(no_product, constant(0), direction);
  const Value lack = b_.select(is_zero(gap), lost, error);
  const Value inexact = b_.bit_not(is_zero(lack));
  const Value even = b_.bit_not(is_odd(result));
  const Value steps = b_.bit_and(b_.bit_and(inexact, even), is_ordinary(result));
  return b_.select(steps, step_towards(result, lack), result);
}

// Boldo and Melquiond's method. A sum that is zero or not finite has nothing to make up.
Value FloatMath::sum_of_three(Value x, Value y, Value z) const {
  const Rounded inner = exact_sum(y, z);
  const Rounded outer = exact_sum(x, inner.value);
  const Value rest = add_rounding_to_odd(outer.error, inner.error);
  const Value inexact = op(Op::FNe, rest, constant(0));
  return b_.select(inexact, add(outer.value, rest), outer.value);
}

// If scaling drops one bit, an odd x is a false tie. If it drops more, rounding to odd avoids ties.
Value FloatMath::scale_inexact(Value x, Value error, Value exponent) const {
  const Value new_exponent = b_.add(biased_exponent(x), exponent);
  const Value drops_more = b_.op(Op::LtS, new_exponent, b_.constant(0));
  const Value drops_one = b_.eq(new_exponent, 0);
  const Value at_risk = b_.select(is_odd(x), drops_one, drops_more);
  const Value steps = b_.bit_and(at_risk, moderate().op(Op::FNe, error, constant(0)));
  return scale(b_.select(steps, step_towards(x, error), x), exponent);
}

Value truncate_small_to_half(Builder& b, Value x) {
  const FloatMath math(b, kB32);
  // An f16 has no bit below 2^-24.
  return b.bit_and(math.mul(math.op(Op::Trunc, math.mul(x, 0x1p24)), 0x1p-24), kBitsOfAHalf);
}

Value truncate_to_half(Builder& b, Value x) {
  const FloatMath math(b, kB32);
  const Value finite = truncate_small_to_half(b, math.clamp(x, -kLargestHalf, kLargestHalf));
  return b.select(math.less(math.abs(x), math.infinity()), finite, x);
}

}  // namespace relane::ir
