#include "interp/float_unit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

namespace relane::interp {
namespace {

constexpr u64 kQuietBit = u64{1} << 51;
constexpr u64 kInfinityBits = u64{0x7ff} << 52;

/// magnitude * 2^exponent. Once bits have been shifted out, the lowest says whether any was set.
struct Exact {
  bool negative = false;
  __uint128_t magnitude = 0;
  int exponent = 0;

  int length() const {
    const auto high = static_cast<u64>(magnitude >> 64);
    return high != 0 ? 128 - std::countl_zero(high)
                     : 64 - std::countl_zero(static_cast<u64>(magnitude));
  }

  /// Expresses the number in units of 2^unit.
  void rescale(int unit) {
    const int shift = std::min(unit - exponent, 127);
    if (shift <= 0) {
      magnitude <<= -shift;
    } else {
      const bool inexact = (magnitude << (128 - shift)) != 0;
      magnitude = (magnitude >> shift) | u32{inexact};
    }
    exponent = unit;
  }
};

Exact to_exact(double finite) {
  int exponent = 0;
  const double fraction = std::frexp(std::fabs(finite), &exponent);
  return {std::signbit(finite), static_cast<u64>(fraction * 0x1p53), exponent - 53};
}

Exact exact_sum(Exact a, Exact b) {
  if (b.magnitude == 0) return a;
  const int unit = std::max(a.exponent + a.length(), b.exponent + b.length()) - 125;
  a.rescale(unit);
  b.rescale(unit);
  if (a.magnitude < b.magnitude) std::swap(a, b);
  a.magnitude = a.negative == b.negative ? a.magnitude + b.magnitude : a.magnitude - b.magnitude;
  return a;
}

double round_exact(const FloatUnit& unit, Exact value) {
  // Where denormals are flushed, a number is rounded to full precision before it is judged tiny.
  const int lowest_normal = 1 - unit.bias();
  const int lowest = unit.writes_denormals ? lowest_normal : lowest_normal - 1;
  const int leading = std::max(value.exponent + value.length() - 1, lowest);
  const int last_place = leading - unit.mantissa_bits();
  value.rescale(last_place - 2);
  const u64 truncated = static_cast<u64>(value.magnitude >> 2);
  const u32 quarters = static_cast<u32>(value.magnitude) & 3;

  const bool nearest = unit.rounding == Rounding::NearestEven;
  const bool outward = unit.rounding == (value.negative ? Rounding::Down : Rounding::Up);
  const bool increment = nearest ? quarters + (truncated & 1) > 2 : outward && quarters != 0;
  const u64 rounded = truncated + increment;
  const bool flushed = leading < lowest_normal && rounded >> (unit.mantissa_bits() + 1) == 0;
  double result = flushed ? 0 : std::ldexp(static_cast<double>(rounded), last_place);

  if (result > unit.largest()) {
    const bool infinite = (nearest || outward) && !unit.saturates;
    result = infinite ? std::numeric_limits<double>::infinity() : unit.largest();
  }
  return value.negative ? -result : result;
}

bool is_ordered_before(double a, double b) {
  return a < b || (a == b && std::signbit(a) && !std::signbit(b));
}

double choose_number(const FloatUnit& unit, double a, double b, bool a_wins) {
  if (unit.ieee && is_signalling(a)) return quiet(a);
  if (unit.ieee && is_signalling(b)) return quiet(b);
  return a_wins || std::isnan(b) ? a : b;
}

}  // namespace

bool is_signalling(double value) {
  return std::isnan(value) && (std::bit_cast<u64>(value) & kQuietBit) == 0;
}

double quiet(double value) {
  return std::isnan(value) ? std::bit_cast<double>(std::bit_cast<u64>(value) | kQuietBit) : value;
}

double invalid() { return -std::bit_cast<double>(kInfinityBits | kQuietBit); }

double round_to_even(double value) {
  const bool tie = std::fabs(value - std::trunc(value)) == 0.5;
  return tie ? 2 * std::round(value / 2) : std::round(value);
}

FloatUnit FloatUnit::from_mode(u32 width, isa::Mode mode) {
  if (width == 32) {
    return {width, mode.rounding32(), mode.keeps_input_denormals32(),
            mode.keeps_output_denormals32(), mode.ieee()};
  }
  return {width,
          mode.rounding16_64(),
          mode.keeps_input_denormals16_64(),
          mode.keeps_output_denormals16_64(),
          mode.ieee(),
          width == 16 && mode.f16_saturates()};
}

FloatUnit FloatUnit::with_denormals(bool keep) const {
  FloatUnit unit = *this;
  unit.reads_denormals = unit.writes_denormals = keep;
  return unit;
}

FloatUnit FloatUnit::with_rounding(Rounding other) const {
  FloatUnit unit = *this;
  unit.rounding = other;
  return unit;
}

double FloatUnit::largest() const {
  if (width == 16) return 65504.0;
  return width == 32 ? std::numeric_limits<float>::max() : std::numeric_limits<double>::max();
}

bool FloatUnit::is_denormal(double value) const {
  return value != 0 && biased_exponent(value) == 0;
}

int FloatUnit::biased_exponent(double value) const {
  const int field = static_cast<int>(bit_field(std::bit_cast<u64>(value), 52, 11));
  return std::clamp(field - 1023 + bias(), 0, 2 * bias() + 1);
}

double FloatUnit::unpack(u64 bits) const {
  const int places = mantissa_bits();
  const u64 mantissa = bits & ((u64{1} << places) - 1);
  const int exponent = static_cast<int>(bits >> places) & (2 * bias() + 1);
  double magnitude = 0;
  if (exponent != 0) {
    const u64 widened = exponent > 2 * bias() ? 0x7ff : exponent - bias() + 1023;
    magnitude = std::bit_cast<double>(widened << 52 | mantissa << (52 - places));
  } else if (reads_denormals) {
    magnitude = std::ldexp(static_cast<double>(mantissa), 1 - bias() - places);
  }
  return test_bit(bits, width - 1) ? -magnitude : magnitude;
}

u64 FloatUnit::pack(double value) const {
  if (std::isfinite(value)) value = round(value);
  const int places = mantissa_bits();
  const u64 exponent = biased_exponent(value);
  const u64 mantissa = exponent == 0
                           ? static_cast<u64>(std::ldexp(std::fabs(value), bias() - 1 + places))
                           : (std::bit_cast<u64>(value) << 12) >> (64 - places);
  return u64{std::signbit(value)} << (width - 1) | exponent << places | mantissa;
}

double FloatUnit::sum(double a, double b, double c) const {
  if (!std::isfinite(a + b) || a + b == 0) return add(add(a, b), c);
  if (!std::isfinite(c)) return quiet(c);
  // The products' sum is at most 81 bits long, so nothing of it is lost.
  const Exact products = a == 0 ? to_exact(b) : exact_sum(to_exact(a), to_exact(b));
  const Exact total = exact_sum(products, to_exact(c));
  if (total.magnitude == 0) return rounding == Rounding::Down ? -0.0 : 0.0;
  return round_exact(*this, total);
}

double FloatUnit::mul(double a, double b) const {
  // A zero of the product's sign changes nothing, in any rounding mode.
  return fma(a, b, std::signbit(a) != std::signbit(b) ? -0.0 : 0.0);
}

double FloatUnit::fma(double a, double b, double c, int scale) const {
  for (const double operand : {a, b, c}) {
    if (std::isnan(operand)) return quiet(operand);
  }
  if (std::isinf(a) || std::isinf(b)) return std::isnan(a * b + c) ? invalid() : a * b;
  if (std::isinf(c)) return c;

  const Exact x = to_exact(a);
  const Exact y = to_exact(b);
  const Exact z = to_exact(c);
  const Exact product{x.negative != y.negative, x.magnitude * y.magnitude, x.exponent + y.exponent};
  Exact sum = product.magnitude == 0 ? z : exact_sum(product, z);
  if (sum.magnitude == 0) {
    const bool negative = product.negative == z.negative ? z.negative : rounding == Rounding::Down;
    return negative ? -0.0 : 0.0;
  }
  sum.exponent += scale;
  return round_exact(*this, sum);
}

double FloatUnit::ldexp(double value, i32 exponent) const {
  if (value == 0 || !std::isfinite(value)) return quiet(value);
  Exact scaled = to_exact(value);
  scaled.exponent += std::clamp(exponent, -4096, 4096);
  return round_exact(*this, scaled);
}

double FloatUnit::min(double a, double b) const {
  return choose_number(*this, a, b, is_ordered_before(a, b));
}

double FloatUnit::max(double a, double b) const {
  return choose_number(*this, a, b, is_ordered_before(b, a));
}

}  // namespace relane::interp
