#pragma once

#include "ir/builder.hpp"

namespace relane::ir {

/// Numbered as the guest's MODE has them.
enum class Rounding : u32 { NearestEven, Up, Down, TowardZero };

/// How an exact result becomes a float. A step of AMD's division keeps one in its `imm`.
struct RoundingRule {
  /// As kFlushes says.
  bool flushes = false;
  Rounding rounding = Rounding::NearestEven;
  /// An overflow gives the largest finite number.
  bool saturates = false;

  u32 pack() const { return u32{flushes} | static_cast<u32>(rounding) << 1 | u32{saturates} << 3; }
  static RoundingRule unpack(u32 imm) {
    return {test_bit(imm, 0), static_cast<Rounding>(bit_field(imm, 1, 2)), test_bit(imm, 3)};
  }
};

/// Builds IEEE 754 arithmetic out of integer operations, so that the host's floats play no part.
/// Each result is rounded once. Denormal operands count, and every NaN that comes out is the same.
class SoftFloat {
 public:
  /// `width` is the result's, and the operands' unless it is said otherwise: 16, 32 or 64.
  SoftFloat(Builder& builder, u32 width, RoundingRule rule = {})
      : b_(builder), width_(width), rule_(rule) {}

  Value add(Value x, Value y) const;
  Value mul(Value x, Value y) const;
  /// x * y + z, times two to the `exponent` if there is one.
  Value fma(Value x, Value y, Value z, Value exponent = {}) const;
  /// x + y must fit in 100 bits.
  Value sum_of_three(Value x, Value y, Value z) const;
  Value scale(Value x, Value exponent) const;
  Value divide(Value x, Value y) const;
  /// Good to 32 bits, and exact where the root has no more.
  Value root(Value x) const;
  Value convert(Value x, u32 from_width) const;
  Value from_integer(Value x, bool is_signed) const;
  /// Truncates. Out of range, the result is anything.
  Value to_integer(Value x) const;

 private:
  /// Its size is `significand` times two to `exponent - 63`, with bit 63 set unless it is zero.
  struct Number {
    Value negative;
    Value exponent;
    Value significand;
    Value is_zero;
    Value is_infinite;
    Value is_nan;
  };
  /// An exact addend, with room for two carries: its size is `high` times two to `exponent - 61`.
  struct Term {
    Value negative;
    Value exponent;
    Value high;
    /// The next 64 bits, or none.
    Value low;
    Value is_infinite;
    Value is_nan;
  };

  Number unpack(Value x, u32 width) const;
  Term term_of(Value x) const;
  Term product(Value x, Value y) const;
  Term aligned(Term term, Value exponent) const;
  Term sum(Term x, Term y) const;
  Value finish(const Term& term) const;
  Value finish(const Number& number) const;
  Value rounded_size(Value negative, Value exponent, Value significand) const;
  Value constant(u64 bits) const;

  Builder& b_;
  u32 width_;
  RoundingRule rule_;
};

}  // namespace relane::ir
