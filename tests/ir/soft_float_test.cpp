// On constants the builder folds soft arithmetic away, so the CPU's own floats can judge it.
#include "ir/soft_float.hpp"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <random>

namespace relane::ir {
namespace {

/// MinGW's C library rounds its fma more than once, so there it is no reference.
#ifdef __MINGW32__
constexpr bool kHasExactFma = false;
#else
constexpr bool kHasExactFma = true;
#endif

template <typename Float>
class SoftFloats : public testing::Test {
 protected:
  static constexpr u32 kWidth = 8 * sizeof(Float);
  using Bits = std::conditional_t<kWidth == 64, u64, u32>;

  /// Close to `other` as often as not, so that sums cancel, and with many zeroes or ones, for ties.
  Float random_float(Float other) {
    constexpr u32 kFraction = std::numeric_limits<Float>::digits - 1;
    auto bits = static_cast<Bits>(random_());
    const auto run = static_cast<Bits>((Bits{1} << random_() % (kFraction + 1)) - 1);
    if (random_() % 2 == 0) bits = random_() % 2 == 0 ? bits & ~run : bits | run;
    if (random_() % 8 == 0) bits &= ~(~Bits{0} >> 1 & ~Bits{0} << (kFraction + 2));
    if (random_() % 2 == 0) return std::bit_cast<Float>(bits);
    return std::bit_cast<Float>(
        static_cast<Bits>(std::bit_cast<Bits>(-other) ^ (bits & (4 * run + 3))));
  }

  Value constant(Builder& b, Float x) {
    return kWidth == 64 ? b.f64(x) : b.f32(static_cast<float>(x));
  }

  static testing::AssertionResult is(Builder& b, Value value, Float wanted) {
    const std::optional<u64> bits = kWidth == 64 ? b.function().constant64(value)
                                                 : std::optional<u64>(b.function().constant(value));
    if (!bits) return testing::AssertionFailure() << "it did not fold";
    const auto got = std::bit_cast<Float>(static_cast<Bits>(*bits));
    if (*bits == std::bit_cast<Bits>(wanted) || (std::isnan(got) && std::isnan(wanted)))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << std::hexfloat << got << " is not " << wanted;
  }

 private:
  std::mt19937_64 random_{7};
};

using Widths = testing::Types<float, double>;
TYPED_TEST_SUITE(SoftFloats, Widths);

TYPED_TEST(SoftFloats, RoundAsTheCpuDoesInEveryMode) {
  using Float = TypeParam;
  constexpr std::array kModes{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  for (u32 trial = 0; trial < 4000; ++trial) {
    const volatile Float x = this->random_float(1);
    const volatile Float y = this->random_float(x);
    const volatile Float z = this->random_float(x * y);
    const volatile auto whole = static_cast<i32>(trial * 0x9e3779b1U) >> trial % 31;
    const volatile double longer = static_cast<double>(x) * y;
    std::fesetround(kModes[trial % 4]);
    const volatile Float sum = x + y;
    const volatile Float product = x * y;
    const volatile Float fused = std::fma(x, y, z);
    const volatile auto converted = static_cast<Float>(whole);
    const volatile auto narrowed = static_cast<Float>(longer);
    std::fesetround(FE_TONEAREST);

    Builder b({});
    const SoftFloat soft(b, this->kWidth, {.rounding = Rounding{trial % 4}});
    const std::array operands{this->constant(b, x), this->constant(b, y), this->constant(b, z)};
    SCOPED_TRACE(trial);
    ASSERT_TRUE(this->is(b, soft.add(operands[0], operands[1]), sum));
    ASSERT_TRUE(this->is(b, soft.mul(operands[0], operands[1]), product));
    if (kHasExactFma) {
      ASSERT_TRUE(this->is(b, soft.fma(operands[0], operands[1], operands[2]), fused));
    }
    ASSERT_TRUE(
        this->is(b, soft.from_integer(b.constant(static_cast<u32>(whole)), true), converted));
    ASSERT_TRUE(this->is(b, soft.convert(b.f64(longer), 64), narrowed));
  }
}

}  // namespace
}  // namespace relane::ir
