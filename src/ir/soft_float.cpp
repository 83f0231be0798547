// Bits that are shifted out leave the lowest bit set. That is all that rounding needs of them.
#include "ir/soft_float.hpp"

#include "ir/float_math.hpp"

namespace relane::ir {
namespace {

/// Below the exponent of any product, so that a zero is the smaller of two addends.
constexpr u32 kExponentOfZero = 0U - (1U << 20);

FloatFormat top_format(u32 width) { return width == 64 ? kF64 : width == 32 ? kF32 : kF16; }
u32 fraction_bits(u32 width) { return top_format(width).fraction_bits + (width == 64 ? 32 : 0); }

Value word_of(Builder& b, Value bit) { return b.select(bit, b.constant(1), b.constant(0)); }
Value widened(Builder& b, Value word) { return b.pack(word, b.constant(0)); }
Value is_zero64(Builder& b, Value x) { return b.eq(b.bit_or(b.low(x), b.high(x)), 0); }

Value with_lost(Builder& b, Value x, Value lost) {
  return b.pack(b.bit_or(b.low(x), word_of(b, lost)), b.high(x));
}

Value leading_zeros(Builder& b, Value x) {
  const Value in_high = b.sub(b.constant(31), b.op(Op::FindMsbU, b.high(x)));
  if (b.function().is_constant(b.low(x), 0)) return in_high;
  const Value in_low = b.sub(b.constant(63), b.op(Op::FindMsbU, b.low(x)));
  return b.select(b.eq(b.high(x), 0), in_low, in_high);
}

Value shifted_down(Builder& b, Value x, Value count) {
  count = b.op(Op::MinU, count, b.constant(63));
  const Value kept = b.op(Op::ShrU, x, count);
  return with_lost(b, kept, b.ne(b.op(Op::Shl, kept, count), x));
}

Value wide_product(Builder& b, Value x, Value y) {
  const Value low = b.mul(x, y);
  return b.pack(low, b.op(Op::MulHighU, x, y));
}

Value clamped(Builder& b, Value x, i32 least, i32 most) {
  const Value raised = b.op(Op::MaxS, x, b.constant(static_cast<u32>(least)));
  return b.op(Op::MinS, raised, b.constant(static_cast<u32>(most)));
}

}  // namespace

Value SoftFloat::constant(u64 bits) const {
  return width_ == 64 ? b_.constant64(bits) : b_.constant(low_half(bits));
}

SoftFloat::Number SoftFloat::unpack(Value x, u32 width) const {
  const FloatFormat format = top_format(width);
  const Value top = width == 64 ? b_.high(x) : x;
  const Value field = b_.field(top, format.fraction_bits, format.exponent_bits);
  const Value moved =
      width == 64 ? b_.shl(x, 11) : b_.pack(b_.constant(0), b_.shl(x, 31 - format.fraction_bits));
  const Value fraction = b_.pack(b_.low(moved), b_.bit_and(b_.high(moved), ~0U >> 1));
  const Value hidden = b_.shl(b_.op(Op::MinU, field, b_.constant(1)), 31);
  const Value whole = b_.pack(b_.low(fraction), b_.bit_or(b_.high(fraction), hidden));
  const Value zeros = leading_zeros(b_, whole);
  const Value significand = width == 64
                                ? b_.op(Op::Shl, whole, zeros)
                                : b_.pack(b_.constant(0), b_.op(Op::Shl, b_.high(whole), zeros));
  const Value biased = b_.op(Op::MaxU, field, b_.constant(1));
  const Value is_special = b_.eq(field, low_mask(format.exponent_bits));
  const Value no_fraction = is_zero64(b_, fraction);
  return {.negative = b_.ne(b_.bit_and(top, format.sign()), 0),
          .exponent = b_.sub(b_.add(biased, static_cast<u32>(-format.bias())), zeros),
          .significand = significand,
          .is_zero = b_.bit_and(no_fraction, b_.eq(field, 0)),
          .is_infinite = b_.bit_and(is_special, no_fraction),
          .is_nan = b_.bit_and(is_special, b_.bit_not(no_fraction))};
}

Value SoftFloat::rounded_size(Value negative, Value exponent, Value significand) const {
  const FloatFormat format = top_format(width_);
  const u32 places = fraction_bits(width_);
  const auto most = static_cast<i32>(low_mask(format.exponent_bits));
  const Value biased = b_.add(exponent, static_cast<u32>(format.bias()));
  if (!rule_.flushes) {
    const Value shortfall = b_.op(Op::MaxS, b_.sub(b_.constant(1), biased), b_.constant(0));
    significand = shifted_down(b_, significand, shortfall);
  }
  const Value kept =
      width_ == 64 ? b_.shr(significand, 63 - places) : b_.shr(b_.high(significand), 31 - places);
  const Value beyond = b_.shl(significand, places + 1);
  const Value rest = b_.bit_or(b_.high(beyond), b_.op(Op::MinU, b_.low(beyond), b_.constant(1)));

  Value outward = Builder::kFalse;
  if (rule_.rounding == Rounding::Up) outward = b_.bit_not(negative);
  if (rule_.rounding == Rounding::Down) outward = negative;
  Value steps = b_.bit_and(outward, b_.ne(rest, 0));
  if (rule_.rounding == Rounding::NearestEven) {
    const Value odd = b_.bit_and(width_ == 64 ? b_.low(kept) : kept, 1);
    steps = b_.below(b_.constant(1U << 31), b_.bit_or(rest, odd));
    outward = Builder::kTrue;
  }

  // The hidden bit adds one to the exponent's field, and so does a carry out of the fraction.
  const Value field = b_.add(clamped(b_, biased, rule_.flushes ? -1 : 1, most), ~0U);
  const Value top = b_.shl(field, format.fraction_bits);
  const Value step = word_of(b_, steps);
  Value size = b_.add(kept, width_ == 64 ? b_.pack(step, top) : b_.add(step, top));
  if (rule_.flushes) {
    const Value new_top = width_ == 64 ? b_.high(size) : size;
    const Value is_low = b_.op(Op::LtS, new_top, b_.constant(format.smallest_normal()));
    size = b_.select(b_.bit_and(is_low, b_.op(Op::LtS, biased, b_.constant(1))), constant(0), size);
  }
  const u64 infinity = static_cast<u64>(most) << places;
  const Value overflowed = b_.select(rule_.saturates ? Builder::kFalse : outward,
                                     constant(infinity), constant(infinity - 1));
  return b_.select(b_.below(size, constant(infinity)), size, overflowed);
}

Value SoftFloat::finish(const Number& number) const {
  const u32 places = fraction_bits(width_);
  const u64 infinity = u64{low_mask(top_format(width_).exponent_bits)} << places;
  Value size = rounded_size(number.negative, number.exponent, number.significand);
  size = b_.select(number.is_zero, constant(0), size);
  size = b_.select(number.is_infinite, constant(infinity), size);
  const Value sign = b_.select(number.negative, constant(u64{1} << (width_ - 1)), constant(0));
  return b_.select(number.is_nan, constant(infinity | u64{1} << (places - 1)),
                   b_.bit_or(size, sign));
}

Value SoftFloat::finish(const Term& term) const {
  Value high = term.high;
  Value exponent = b_.add(term.exponent, 2);
  Value low;
  if (term.low) {
    const Value is_short = is_zero64(b_, high);
    high = b_.select(is_short, term.low, high);
    low = b_.select(is_short, b_.constant64(0), term.low);
    exponent = b_.select(is_short, b_.add(exponent, 0U - 64), exponent);
  }
  const Value zeros = leading_zeros(b_, high);
  Value significand = b_.op(Op::Shl, high, zeros);
  if (low) {
    significand = b_.bit_or(significand, b_.op(Op::ShrU, b_.shr(low, 1), b_.bit_not(zeros)));
    significand = with_lost(b_, significand, b_.bit_not(is_zero64(b_, b_.op(Op::Shl, low, zeros))));
  }
  return finish(Number{term.negative, b_.sub(exponent, zeros), significand, is_zero64(b_, high),
                       term.is_infinite, term.is_nan});
}

SoftFloat::Term SoftFloat::term_of(Value x) const {
  const Number number = unpack(x, width_);
  return {.negative = number.negative,
          .exponent = b_.select(number.is_zero, b_.constant(kExponentOfZero), number.exponent),
          .high = b_.shr(number.significand, 2),
          .is_infinite = number.is_infinite,
          .is_nan = number.is_nan};
}

SoftFloat::Term SoftFloat::product(Value x, Value y) const {
  const Number first = unpack(x, width_);
  const Number second = unpack(y, width_);
  const Value is_zero = b_.bit_or(first.is_zero, second.is_zero);
  const Value is_infinite = b_.bit_or(first.is_infinite, second.is_infinite);
  const Value exponent = b_.add(b_.add(first.exponent, second.exponent), 1);
  const Value has_nan = b_.bit_or(first.is_nan, second.is_nan);
  const Value p = b_.shr(first.significand, 2);
  const Value q = second.significand;
  Term term{.negative = b_.bit_xor(first.negative, second.negative),
            .exponent = b_.select(is_zero, b_.constant(kExponentOfZero), exponent),
            .high = wide_product(b_, b_.high(p), b_.high(q)),
            .is_infinite = is_infinite,
            .is_nan = b_.bit_or(has_nan, b_.bit_and(is_zero, is_infinite))};
  if (width_ != 64) return term;

  const Value lowest = wide_product(b_, b_.low(p), b_.low(q));
  const Value one = b_.add(wide_product(b_, b_.low(p), b_.high(q)), widened(b_, b_.high(lowest)));
  const Value other = b_.add(wide_product(b_, b_.high(p), b_.low(q)), widened(b_, b_.low(one)));
  term.high = b_.add(term.high, widened(b_, b_.high(one)));
  term.high = b_.add(term.high, widened(b_, b_.high(other)));
  term.low = b_.pack(b_.low(lowest), b_.low(other));
  return term;
}

SoftFloat::Term SoftFloat::aligned(Term term, Value exponent) const {
  const Value count = b_.op(Op::MinU, b_.sub(exponent, term.exponent), b_.constant(127));
  if (!term.low) {
    term.high = shifted_down(b_, term.high, count);
    return term;
  }
  const Value is_far = b_.below(b_.constant(63), count);
  const Value high = b_.select(is_far, b_.constant64(0), term.high);
  const Value low = b_.select(is_far, term.high, term.low);
  const Value kept = shifted_down(b_, low, b_.bit_and(count, 63));
  const Value crossing = b_.op(Op::Shl, b_.shl(high, 1), b_.bit_not(count));
  const Value lost = b_.bit_and(is_far, b_.bit_not(is_zero64(b_, term.low)));
  term.low = with_lost(b_, b_.bit_or(kept, crossing), lost);
  term.high = b_.op(Op::ShrU, high, count);
  return term;
}

SoftFloat::Term SoftFloat::sum(Term x, Term y) const {
  if (x.low && !y.low) y.low = b_.constant64(0);
  const Value exponent = b_.op(Op::MaxS, x.exponent, y.exponent);
  x = aligned(x, exponent);
  y = aligned(y, exponent);
  const auto negate_if = [&](Value condition, Term& term) {
    const Value zero = b_.constant64(0);
    Value high = b_.sub(zero, term.high);
    if (term.low) {
      high = b_.select(is_zero64(b_, term.low), high, b_.bit_not(term.high));
      term.low = b_.select(condition, b_.sub(zero, term.low), term.low);
    }
    term.high = b_.select(condition, high, term.high);
  };
  const Value subtracts = b_.bit_xor(x.negative, y.negative);
  negate_if(subtracts, y);
  Term total{.high = b_.add(x.high, y.high)};
  if (x.low) {
    total.low = b_.add(x.low, y.low);
    total.high = b_.add(total.high, widened(b_, word_of(b_, b_.below(total.low, x.low))));
  }
  const Value flips = b_.bit_and(subtracts, b_.op(Op::LtS, b_.high(total.high), b_.constant(0)));
  negate_if(flips, total);

  const Value is_zero = is_zero64(b_, x.low ? b_.bit_or(total.high, total.low) : total.high);
  const Value finite_sign =
      b_.select(b_.bit_and(is_zero, subtracts), Builder::boolean(rule_.rounding == Rounding::Down),
                b_.bit_xor(x.negative, flips));
  total.negative =
      b_.select(x.is_infinite, x.negative, b_.select(y.is_infinite, y.negative, finite_sign));
  total.exponent = b_.select(is_zero, b_.constant(kExponentOfZero), exponent);
  total.is_infinite = b_.bit_or(x.is_infinite, y.is_infinite);
  const Value clashes = b_.bit_and(subtracts, b_.bit_and(x.is_infinite, y.is_infinite));
  total.is_nan = b_.bit_or(clashes, b_.bit_or(x.is_nan, y.is_nan));
  return total;
}

Value SoftFloat::add(Value x, Value y) const {
  const Term first = term_of(x);
  return finish(sum(first, term_of(y)));
}

Value SoftFloat::mul(Value x, Value y) const {
  Term term = product(x, y);
  if (term.low) term.high = with_lost(b_, term.high, b_.bit_not(is_zero64(b_, term.low)));
  term.low = {};
  return finish(term);
}

Value SoftFloat::fma(Value x, Value y, Value z, Value exponent) const {
  const Term first = product(x, y);
  Term total = sum(first, term_of(z));
  if (exponent) total.exponent = b_.add(total.exponent, exponent);
  return finish(total);
}

Value SoftFloat::sum_of_three(Value x, Value y, Value z) const {
  Term total = term_of(x);
  total.low = b_.constant64(0);
  for (const Value next : {y, z}) total = sum(total, term_of(next));
  return finish(total);
}

Value SoftFloat::scale(Value x, Value exponent) const {
  constexpr i32 kPastAnyRange = 4096;
  Number number = unpack(x, width_);
  number.exponent = b_.add(number.exponent, clamped(b_, exponent, -kPastAnyRange, kPastAnyRange));
  return finish(number);
}

// Long division. The host estimates each digit of 14 bits from below, on ordinary f32s, and is so
// close that the remainder stays under twice the divisor.
Value SoftFloat::divide(Value x, Value y) const {
  constexpr u32 kDigitBits = 14;
  const u32 digits = width_ == 64 ? 4 : 2;
  const Number top = unpack(x, width_);
  const Number bottom = unpack(y, width_);
  const FloatMath host(b_, kB32);
  const auto estimate = [&](Value number) { return host.from_signed(b_.low(b_.shr(number, 24))); };
  const Value divisor = b_.bit_or(b_.shr(bottom.significand, 11), b_.constant64(u64{1} << 52));
  const Value inverse =
      host.op(Op::FDiv, host.constant((1 - 0x1p-18) * (1U << kDigitBits)), estimate(divisor));
  Value remainder = b_.shr(top.significand, 11);
  Value quotient = b_.constant64(0);
  for (u32 i = 0; i < digits; ++i) {
    const Value digit = widened(b_, b_.op(Op::FloatToS, host.mul(estimate(remainder), inverse)));
    remainder = b_.shl(remainder, kDigitBits);
    remainder = b_.sub(remainder, b_.mul(digit, divisor));
    quotient = b_.add(b_.shl(quotient, kDigitBits), digit);
  }
  const Value is_short = b_.op(Op::LeU, divisor, remainder);
  quotient = b_.add(quotient, widened(b_, word_of(b_, is_short)));
  const Value is_exact = is_zero64(b_, remainder);
  const Value lost = b_.bit_not(b_.bit_or(is_exact, b_.eq(remainder, divisor)));
  quotient = with_lost(b_, b_.shl(quotient, 61 - digits * kDigitBits), lost);

  const Value vanishes = b_.bit_or(top.is_zero, bottom.is_infinite);
  const Value explodes = b_.bit_or(top.is_infinite, bottom.is_zero);
  const Value has_nan = b_.bit_or(top.is_nan, bottom.is_nan);
  return finish(Term{.negative = b_.bit_xor(top.negative, bottom.negative),
                     .exponent = b_.sub(top.exponent, bottom.exponent),
                     .high = b_.select(vanishes, b_.constant64(0), quotient),
                     .is_infinite = explodes,
                     .is_nan = b_.bit_or(has_nan, b_.bit_and(vanishes, explodes))});
}

// One of Newton's steps from the host's estimate, which is made to fall short.
Value SoftFloat::root(Value x) const {
  const Number number = unpack(x, width_);
  const FloatMath host(b_, kB32);
  const Value nonzero = b_.bit_or(number.significand, b_.constant64(u64{1} << 63));
  // From 2^60 to 2^62, with an even exponent.
  const Value square =
      b_.op(Op::ShrU, nonzero, b_.sub(b_.constant(3), b_.bit_and(number.exponent, 1)));
  const Value rough = host.op(Op::Sqrt, host.from_signed(b_.high(square)));
  const Value first = b_.op(Op::FloatToS, host.mul(rough, (1 - 0x1p-18) * 0x1p16));
  const Value remainder = b_.low(b_.shr(b_.sub(square, wide_product(b_, first, first)), 16));
  const Value shortfall = host.mul(host.from_signed(remainder), 2);
  const Value quarters = host.op(Op::FDiv, shortfall, rough);
  const Value step = b_.op(Op::FloatToS, host.add(quarters, host.constant(0.5)));
  const Value in_quarters = b_.add(b_.shl(widened(b_, first), 2), widened(b_, step));
  const Value below_zero = b_.bit_and(number.negative, b_.bit_not(number.is_zero));
  return finish(Term{.negative = number.negative,
                     .exponent = b_.add(b_.sar(number.exponent, 1), 61 - 32),
                     .high = b_.select(number.is_zero, b_.constant64(0), in_quarters),
                     .is_infinite = number.is_infinite,
                     .is_nan = b_.bit_or(number.is_nan, below_zero)});
}

Value SoftFloat::convert(Value x, u32 from_width) const { return finish(unpack(x, from_width)); }

Value SoftFloat::from_integer(Value x, bool is_signed) const {
  const Value negative = is_signed ? b_.op(Op::LtS, x, b_.constant(0)) : Builder::kFalse;
  const Value size = b_.select(negative, b_.sub(b_.constant(0), x), x);
  return finish(Term{.negative = negative,
                     .exponent = b_.constant(61 - 32),
                     .high = b_.pack(b_.constant(0), size),
                     .is_infinite = Builder::kFalse,
                     .is_nan = Builder::kFalse});
}

Value SoftFloat::to_integer(Value x) const {
  const Number number = unpack(x, width_);
  const Value whole =
      b_.op(Op::ShrU, b_.high(number.significand), b_.sub(b_.constant(31), number.exponent));
  const Value size = b_.select(b_.below(number.exponent, 32), whole, b_.constant(0));
  return b_.select(number.negative, b_.sub(b_.constant(0), size), size);
}

}  // namespace relane::ir
