#pragma once

#include "isa/launch/launch.hpp"
#include "support/bits.hpp"

namespace relane::interp {

using isa::Rounding;

/// Arithmetic in one float format, under one rounding and denormal mode. It is done in integers, so
/// the host's own modes play no part. Numbers of every format travel as doubles, NaN payloads
/// included.
struct FloatUnit {
  /// 16, 32 or 64 bits.
  u32 width = 32;
  Rounding rounding = Rounding::NearestEven;
  bool reads_denormals = true;
  bool writes_denormals = true;
  /// MODE.IEEE: min and max quiet a signalling NaN, rather than ignore it.
  bool ieee = false;
  /// MODE.FP16_OVFL: an overflow gives the largest finite number.
  bool saturates = false;

  static FloatUnit from_mode(u32 width, isa::Mode mode);
  FloatUnit with_denormals(bool keep) const;
  FloatUnit with_rounding(Rounding other) const;

  int mantissa_bits() const { return width == 16 ? 10 : width == 32 ? 23 : 52; }
  int bias() const { return width == 16 ? 15 : width == 32 ? 127 : 1023; }
  double largest() const;
  bool is_denormal(double value) const;
  /// The exponent field that `value` has in this format.
  int biased_exponent(double value) const;

  double unpack(u64 bits) const;
  /// Rounds, if `value` needs it.
  u64 pack(double value) const;
  double round(double value) const { return ldexp(value, 0); }

  /// Each of these rounds once.
  double add(double a, double b) const { return fma(a, 1.0, b); }
  /// For two products of f16s and an f32.
  double sum(double a, double b, double c) const;
  double mul(double a, double b) const;
  /// (a * b + c) * 2^scale
  double fma(double a, double b, double c, int scale = 0) const;
  double ldexp(double value, i32 exponent) const;

  /// -0 is less than +0, and a number wins over a quiet NaN.
  double min(double a, double b) const;
  double max(double a, double b) const;
};

bool is_signalling(double value);
/// A NaN with its quiet bit set; any other number as it is.
double quiet(double value);
/// The NaN that an invalid operation produces.
double invalid();
/// The nearest integer, ties to even.
double round_to_even(double value);

}  // namespace relane::interp
