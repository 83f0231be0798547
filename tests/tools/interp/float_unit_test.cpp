// The interpreter's integer arithmetic for floats, against the host's own.

#include "interp/float_unit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cfenv>
#include <cmath>
#include <numbers>
#include <random>

#include "interp/float_functions.hpp"

namespace relane::interp {
namespace {

/// Bit patterns that crowd around zero, one, infinity and the ends of the mantissa.
class EdgyBits {
 public:
  u64 next(const FloatUnit& unit) {
    const u64 top = 2 * u64(unit.bias()) + 1;
    const u64 near = random_() % 60;
    const std::array<u64, 5> exponents{0, near, unit.bias() + near - 30, top - near, random_()};
    const std::array<u64, 4> mantissas{random_(), random_() % 4, ~(random_() % 4), random_() << 20};
    const u64 exponent = exponents[random_() % exponents.size()] & top;
    const u64 mantissa = mantissas[random_() % mantissas.size()] % (u64{1} << unit.mantissa_bits());
    return random_() % 2 << (unit.width - 1) | exponent << unit.mantissa_bits() | mantissa;
  }

 private:
  std::mt19937_64 random_{1};
};

bool is_same_number(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : std::bit_cast<u64>(a) == std::bit_cast<u64>(b);
}

/// The volatiles keep the operations between the two changes of mode.
template <typename Float>
std::array<double, 3> on_host(Rounding rounding, double a, double b, double c) {
  constexpr std::array kModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  const volatile auto x = static_cast<Float>(a);
  const volatile auto y = static_cast<Float>(b);
  const volatile auto z = static_cast<Float>(c);
  std::fesetround(kModes[static_cast<u32>(rounding)]);
  const volatile Float sum = x + y;
  const volatile Float product = x * y;
  const volatile Float fused = std::fma(x, y, z);
  std::fesetround(FE_TONEAREST);
  return {sum, product, fused};
}

TEST(FloatUnit, RoundsAsTheHostDoesInEveryMode) {
  EdgyBits bits;
  for (u32 i = 0; i < 200'000; ++i) {
    const FloatUnit unit{.width = 32U << i % 2, .rounding = static_cast<Rounding>(i / 2 % 4)};
    const double a = unit.unpack(bits.next(unit));
    const double b = unit.unpack(bits.next(unit));
    const double c = i % 5 == 0 ? -unit.mul(a, b) : unit.unpack(bits.next(unit));
    const auto expected =
        (unit.width == 32 ? on_host<float> : on_host<double>)(unit.rounding, a, b, c);
    const std::array actual{unit.add(a, b), unit.mul(a, b), unit.fma(a, b, c)};
    ASSERT_TRUE(std::ranges::equal(actual, expected, is_same_number))
        << i << std::hexfloat << ": " << a << ", " << b << ", " << c;
  }
}

TEST(FloatUnit, PacksEveryHalfThatItUnpacks) {
  const FloatUnit half{.width = 16};
  for (u32 bits = 0; bits < 0x10000; ++bits) ASSERT_EQ(half.pack(half.unpack(bits)), bits);
  EXPECT_EQ(half.unpack(0x3555), 0.333251953125);
  EXPECT_EQ(half.unpack(0x0001), 0x1p-24);
  EXPECT_EQ(half.pack(65519), 0x7bff);
  EXPECT_EQ(half.pack(65520), 0x7c00);
  EXPECT_EQ(half.pack(0x1p-25), 0);
  EXPECT_EQ(half.pack(0x1.8p-24), 2);
  EXPECT_EQ(half.with_rounding(Rounding::TowardZero).pack(1e9), 0x7bff);
  EXPECT_EQ(half.with_denormals(false).pack(-0x1p-20), 0x8000);
}

/// As LLVM lowers fdiv. f64 refines the reciprocal twice, and f32 the quotient.
double divide_as_compiled(const FloatUnit& unit, double numerator, double denominator) {
  const double d = div_scale(unit, denominator, denominator, numerator).value;
  const auto [n, rescale] = div_scale(unit, numerator, denominator, numerator);
  double reciprocal = unit.with_denormals(unit.width == 64).round(1 / d);
  reciprocal = unit.fma(unit.fma(-d, reciprocal, 1), reciprocal, reciprocal);
  if (unit.width == 64) reciprocal = unit.fma(unit.fma(-d, reciprocal, 1), reciprocal, reciprocal);
  double quotient = unit.mul(n, reciprocal);
  if (unit.width == 32) quotient = unit.fma(unit.fma(-d, quotient, n), reciprocal, quotient);
  quotient = div_fmas(unit, unit.fma(-d, quotient, n), reciprocal, quotient, rescale);
  return div_fixup(unit, quotient, denominator, numerator);
}

TEST(FloatFunctions, TheCompilersDivisionIsCorrectlyRounded) {
  EdgyBits bits;
  for (u32 i = 0; i < 100'000; ++i) {
    const FloatUnit unit{.width = 32U << i % 2};
    const double n = unit.unpack(bits.next(unit));
    const double d = unit.unpack(bits.next(unit));
    const double expected =
        unit.width == 32 ? static_cast<float>(n) / static_cast<float>(d) : n / d;
    ASSERT_PRED2(is_same_number, divide_as_compiled(unit, n, d), expected)
        << unit.width << std::hexfloat << ": " << n << " / " << d;
  }
}

TEST(FloatFunctions, TrigPreopReducesHugeAngles) {
  const FloatUnit unit{.width = 64};
  for (const double angle : {1e3, 1e22, 0x1p200, 0x1.234p700}) {
    double quarters = 0;
    for (u32 segment = 0; segment < 3; ++segment) {
      const double bits = trig_preop(unit, angle, segment);
      const double product = angle * bits;
      quarters += std::fmod(product, 4) + std::fmod(std::fma(angle, bits, -product), 4);
    }
    EXPECT_NEAR(std::sin(quarters * std::numbers::pi / 2), std::sin(angle), 1e-13) << angle;
  }
}

}  // namespace
}  // namespace relane::interp
