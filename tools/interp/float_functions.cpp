#include "interp/float_functions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>

namespace relane::interp {
namespace {

/// The first 1,201 bits after the point.
constexpr std::array<u64, 19> kTwoOverPi{
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484,
    0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

int division_scale(const FloatUnit& unit) { return unit.width == 32 ? 64 : 128; }

}  // namespace

// The manuals' pseudocode for these three does not divide as printed. See docs/errata.md.
ScaledOperand div_scale(const FloatUnit& unit, double value, double denominator, double numerator) {
  const int top = unit.biased_exponent(numerator);
  const int bottom = unit.biased_exponent(denominator);
  const bool rescale = std::abs(top - bottom) >= (unit.bias() + 1) * 3 / 4;
  if (numerator == 0 || denominator == 0) return {invalid(), rescale};

  const bool huge_denominator = bottom > 2 * unit.bias() - 2;
  const bool is_denominator = std::bit_cast<u64>(value) == std::bit_cast<u64>(denominator);
  // Where the exponents are far apart, one operand moves towards the other.
  const bool moves_denominator = top > bottom || huge_denominator;
  const bool moves = rescale ? is_denominator == moves_denominator
                             : huge_denominator || bottom == 0 || top <= unit.mantissa_bits() + 1;
  const int scale = huge_denominator ? -division_scale(unit) : division_scale(unit);
  return {unit.ldexp(value, moves ? scale : 0), rescale};
}

double div_fmas(const FloatUnit& unit, double a, double b, double c, bool rescale) {
  const int scale = std::fabs(c) >= 2 ? division_scale(unit) : -division_scale(unit);
  return unit.fma(a, b, c, rescale ? scale : 0);
}

double div_fixup(const FloatUnit& unit, double quotient, double denominator, double numerator) {
  if (std::isnan(numerator)) return quiet(numerator);
  if (std::isnan(denominator)) return quiet(denominator);
  const double sign = std::signbit(denominator) != std::signbit(numerator) ? -1 : 1;
  const bool infinite = denominator == 0 || std::isinf(numerator);
  const bool zero = numerator == 0 || std::isinf(denominator);
  if (infinite && zero) return invalid();
  if (infinite) return sign * std::numeric_limits<double>::infinity();
  if (zero) return sign * 0.0;

  constexpr int kOutOfRange = 4096;
  const int exponent = unit.biased_exponent(numerator) - unit.biased_exponent(denominator);
  if (unit.width != 16 && exponent < -unit.bias() - unit.mantissa_bits()) {
    return unit.ldexp(sign, -kOutOfRange);
  }
  if (!std::isfinite(quotient)) return unit.ldexp(sign, kOutOfRange);
  return std::copysign(quotient, sign);
}

double trig_preop(const FloatUnit& unit, double angle, u32 segment) {
  const int exponent = unit.biased_exponent(angle);
  const int first = 53 * static_cast<int>(segment % 32) + std::max(exponent - 1077, 0);
  u64 bits = 0;
  for (u32 i = first; i < first + 53U; ++i) {
    bits = bits << 1 | u64{i / 64 < kTwoOverPi.size() && test_bit(kTwoOverPi[i / 64], 63 - i % 64)};
  }
  const int scale = -53 - first + (exponent >= 1968 ? 128 : 0);
  return unit.with_rounding(Rounding::TowardZero).ldexp(static_cast<double>(bits), scale);
}

double sine_of_turns(double turns) {
  if (turns == 0) return turns;
  double reduced = turns - std::round(turns);
  if (std::fabs(reduced) > 0.25) reduced = std::copysign(0.5, reduced) - reduced;
  return std::sin(2 * std::numbers::pi * reduced);
}

double cosine_of_turns(double turns) {
  return sine_of_turns(0.25 - std::fabs(turns - std::round(turns)));
}

CubeCoordinates cube_coordinates(double x, double y, double z) {
  const auto weight = [](double axis) { return std::fabs(axis) < 0x1p-126 ? 0 : axis; };
  const double wx = weight(x);
  const double wy = weight(y);
  const double wz = weight(z);
  if (std::fabs(wz) >= std::fabs(wx) && std::fabs(wz) >= std::fabs(wy)) {
    return wz < 0 ? CubeCoordinates{5, -x, -y, wz} : CubeCoordinates{4, x, -y, wz};
  }
  if (std::fabs(wy) >= std::fabs(wx)) {
    return wy < 0 ? CubeCoordinates{3, x, -z, wy} : CubeCoordinates{2, x, z, wy};
  }
  return wx < 0 ? CubeCoordinates{1, z, -y, wx} : CubeCoordinates{0, -z, -y, wx};
}

double median(const FloatUnit& unit, double a, double b, double c, bool orders_zeros) {
  if (std::isnan(a) || std::isnan(b) || std::isnan(c)) return unit.min(unit.min(a, b), c);
  if (orders_zeros) return unit.max(unit.min(a, b), unit.min(unit.max(a, b), c));
  const double greatest = unit.max(unit.max(a, b), c);
  if (greatest == a) return unit.max(b, c);
  return unit.max(a, greatest == b ? c : b);
}

double fractional_part(const FloatUnit& unit, double value) {
  const double below_one = 1 - std::ldexp(1.0, -unit.mantissa_bits() - 1);
  const double fraction = unit.add(value, -std::floor(value));
  return fraction > below_one ? below_one : fraction;
}

double round_to_integer(const FloatUnit& unit, double value) {
  switch (unit.rounding) {
    case Rounding::Up: return std::ceil(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::TowardZero: return std::trunc(value);
    default: return round_to_even(value);
  }
}

}  // namespace relane::interp
