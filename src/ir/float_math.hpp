#pragma once

#include "ir/builder.hpp"

namespace relane::ir {

/// The layout of a float's top word: all of an f16 or f32, or the high half of an f64.
struct FloatFormat {
  u32 exponent_bits;
  /// Of the top word alone.
  u32 fraction_bits;

  constexpr i32 bias() const { return static_cast<i32>(low_mask(exponent_bits - 1)); }
  constexpr u32 sign() const { return 1U << (exponent_bits + fraction_bits); }
  constexpr u32 smallest_normal() const { return 1U << fraction_bits; }
  constexpr u32 infinity() const { return low_mask(exponent_bits) << fraction_bits; }
  constexpr u32 quiet_nan() const { return infinity() | smallest_normal() >> 1; }
};

inline constexpr FloatFormat kF16{5, 10};
inline constexpr FloatFormat kF32{8, 23};
inline constexpr FloatFormat kF64{11, 20};

inline constexpr double kLargestHalf = 65504;
/// Those of an f32 that a normal f16 has too.
inline constexpr u32 kBitsOfAHalf = ~low_mask(kF32.fraction_bits - kF16.fraction_bits);

/// Builds f32 or f64 arithmetic that is never contracted. Whatever takes a float apart works on its
/// bits, and so is right on a host that flushes denormals.
class FloatMath {
 public:
  FloatMath(Builder& builder, Type type, u8 flags = 0)
      : b_(builder), wide_(type == kB64), flags_(flags | kExact) {}

  bool wide() const { return wide_; }
  Type type() const { return wide_ ? kB64 : kB32; }
  FloatFormat format() const { return wide_ ? kF64 : kF32; }
  /// Bits in the significand.
  i32 precision() const { return wide_ ? 53 : 24; }

  Value constant(double value) const {
    return wide_ ? b_.f64(value) : b_.f32(static_cast<float>(value));
  }
  Value infinity() const { return from_top(b_.constant(format().infinity())); }
  Value nan() const { return from_top(b_.constant(format().quiet_nan())); }
  Value largest() const;

  Value op(Op op, Value x, Value y = {}, Value z = {}, Value w = {}) const {
    return b_.make({.op = op, .flags = flags_, .args = {x, y, z, w}});
  }
  Value add(Value x, Value y) const { return op(Op::FAdd, x, y); }
  Value sub(Value x, Value y) const { return op(Op::FSub, x, y); }
  Value mul(Value x, Value y) const { return op(Op::FMul, x, y); }
  Value mul(Value x, double y) const { return mul(x, constant(y)); }
  Value fma(Value x, Value y, Value z) const { return op(Op::Fma, x, y, z); }
  /// Rounds once or twice, whichever is quicker on the host.
  Value mul_add(Value x, Value y, Value z) const {
    return b_.make({.op = Op::FMad, .flags = kMayFuse, .args = {x, y, z}});
  }
  Value neg(Value x) const { return with_sign_changed(Op::FNeg, x); }
  Value abs(Value x) const { return with_sign_changed(Op::FAbs, x); }
  Value less(Value x, Value y) const { return op(Op::FLt, x, y); }
  Value less(Value x, double y) const { return less(x, constant(y)); }
  Value at_least(Value x, Value y) const { return op(Op::FLe, y, x); }
  Value at_least(Value x, double y) const { return at_least(x, constant(y)); }
  Value equal(Value x, Value y) const { return op(Op::FEq, x, y); }
  Value equal(Value x, double y) const { return equal(x, constant(y)); }
  Value is_nan(Value x) const { return b_.op(Op::IsNan, x); }
  /// A NaN gives `low`, and a zero may change its sign if a bound is zero.
  Value clamp(Value x, double low, double high) const;
  Value from_signed(Value x) const {
    return b_.make({.op = Op::SToFloat, .type = type(), .args = {x}});
  }
  Value from_unsigned(Value x) const {
    return b_.make({.op = Op::UToFloat, .type = type(), .args = {x}});
  }

  Value top(Value x) const { return wide_ ? b_.high(x) : x; }
  Value with_top(Value x, Value top) const { return wide_ ? b_.pack(b_.low(x), top) : top; }
  Value from_top(Value top) const { return wide_ ? b_.pack(b_.constant(0), top) : top; }
  /// The top word, made odd if anything below it is set: enough to tell every class apart.
  Value summary(Value x) const;
  Value magnitude_summary(Value x) const { return b_.bit_and(summary(x), format().sign() - 1); }
  Value biased_exponent(Value x) const;
  Value is_zero(Value x) const { return b_.eq(magnitude_summary(x), 0); }
  Value is_infinite(Value x) const { return b_.eq(magnitude_summary(x), format().infinity()); }
  Value is_finite(Value x) const {
    return b_.ne(biased_exponent(x), low_mask(format().exponent_bits));
  }
  /// Neither zero, infinite nor NaN.
  Value is_ordinary(Value x) const;
  /// `magnitude`, which has no sign, with bit 31 of `word` for one.
  Value signed_like(Value magnitude, Value word) const;

  /// For the exponent of a normal number.
  Value power_of_two(Value exponent) const;
  /// x times two to any power, rounded once.
  Value scale(Value x, Value exponent) const;

  /// The same by integer arithmetic, which is right on a host that flushes.
  Value scale_by_bits(Value x, Value exponent) const;
  /// x over the smallest normal number, exactly. It must not overflow.
  Value in_smallest_normals(Value x) const;
  /// The reverse, rounded.
  Value from_smallest_normals(Value x) const;
  /// x * y, or the fused x * y + z, flushed as kFlushes says.
  Value flushed_product(Value x, Value y, Value z = {}) const;

  /// x is `fraction`, whose magnitude is in [0.5, 1), times two to the `exponent`.
  struct Parts {
    Value fraction;
    Value exponent;
  };
  /// For an ordinary x, denormals included.
  Parts split(Value x) const;

  /// A rounded result, and what it lacks of the true one.
  struct Rounded {
    Value value;
    Value error;
  };
  Rounded exact_sum(Value x, Value y) const;
  /// As `scale`, for an x that has been rounded: the sign of `error` settles a denormal's rounding.
  Value scale_inexact(Value x, Value error, Value exponent) const;

  /// x + y, with the last bit set if the sum is inexact. Rounding that again to a format at least
  /// two bits shorter is as good as rounding once.
  Value add_rounding_to_odd(Value x, Value y) const;
  /// The same for x * y + z.
  Value fma_rounding_to_odd(Value x, Value y, Value z) const;
  /// x + y + z, rounded once. No partial sum may overflow.
  Value sum_of_three(Value x, Value y, Value z) const;

 private:
  Value with_sign_changed(Op op, Value x) const {
    return b_.make({.op = op, .flags = static_cast<u8>(flags_ & kKeepDenormals), .args = {x}});
  }
  /// For numbers that are far from the denormals.
  FloatMath moderate() const { return {b_, type()}; }
  /// The neighbour of a nonzero x on the side where `error` points.
  Value step_towards(Value x, Value error) const;
  Value is_odd(Value x) const { return b_.ne(b_.bit_and(wide_ ? b_.low(x) : x, 1), 0); }

  Builder& b_;
  bool wide_;
  u8 flags_;
};

/// The f16 next to an f32 on the side of zero, as an f32.
Value truncate_to_half(Builder& b, Value x);
/// The same for a number no larger than kLargestHalf.
Value truncate_small_to_half(Builder& b, Value x);

}  // namespace relane::ir
