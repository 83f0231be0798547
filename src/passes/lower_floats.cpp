#include "ir/float_math.hpp"
#include "ir/rewriter.hpp"
#include "passes/lower_for_host.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::kF16;
using ir::kF32;
using ir::Op;
using ir::Value;

namespace {

/// An f32 product is exact in an f64.
Value fma_through_double(Builder& b, const ir::Inst& inst) {
  const FloatMath single(b, ir::kB32, inst.flags);
  const FloatMath math(b, ir::kB64);
  std::array<Value, 3> wide;
  for (u32 i = 0; i < wide.size(); ++i) wide[i] = single.op(Op::FloatToDouble, inst.args[i]);
  return single.op(Op::DoubleToFloat,
                   math.add_rounding_to_odd(math.mul(wide[0], wide[1]), wide[2]));
}

/// Dekker's product, of numbers too moderate to overflow or underflow.
FloatMath::Rounded exact_product(const FloatMath& math, Value x, Value y) {
  const auto halves = [&](Value v) {
    const Value spread = math.mul(v, math.wide() ? 0x1p27 + 1 : 0x1p12 + 1);
    const Value high = math.sub(spread, math.sub(spread, v));
    return std::array{high, math.sub(v, high)};
  };
  const auto x_halves = halves(x);
  const auto y_halves = halves(y);
  const Value product = math.mul(x, y);
  Value error = math.neg(product);
  for (const Value from_x : x_halves) {
    for (const Value from_y : y_halves) error = math.add(error, math.mul(from_x, from_y));
  }
  return {product, error};
}

/// Boldo and Melquiond's emulation, on the operands' fractions.
Value fma_by_parts(Builder& b, const ir::Inst& inst) {
  const auto [x, y, z, none] = inst.args;
  const FloatMath math(b, inst.type, inst.flags);
  const FloatMath::Parts x_parts = math.split(x);
  const FloatMath::Parts y_parts = math.split(y);
  const FloatMath::Parts z_parts = math.split(z);
  const Value exponent = b.add(x_parts.exponent, y_parts.exponent);

  // Further below the product than this, only the addend's sign counts; above, the product is lost.
  const auto reach = static_cast<u32>(2 * math.precision() + 8);
  const Value gap = b.op(Op::MaxS, b.sub(z_parts.exponent, exponent), b.constant(0 - reach));
  const Value z_is_ordinary = math.is_ordinary(z);
  const Value addend =
      b.select(z_is_ordinary, math.mul(z_parts.fraction, math.power_of_two(gap)), z);

  const FloatMath::Rounded product = exact_product(math, x_parts.fraction, y_parts.fraction);
  const FloatMath::Rounded head = math.exact_sum(addend, product.value);
  const FloatMath::Rounded sum =
      math.exact_sum(head.value, math.add_rounding_to_odd(head.error, product.error));
  const Value scaled = math.scale_inexact(sum.value, sum.error, exponent);

  const Value far_above = b.op(Op::LtS, b.constant(reach), gap);
  const Value z_prevails = b.select(z_is_ordinary, far_above, b.bit_not(math.is_zero(z)));
  const Value x_is_ordinary = math.is_ordinary(x);
  const Value y_is_ordinary = math.is_ordinary(y);
  const Value simple_x = b.select(x_is_ordinary, x_parts.fraction, x);
  const Value special =
      math.add(math.mul(simple_x, b.select(y_is_ordinary, y_parts.fraction, y)), z);
  const Value ordinary = b.select(z_prevails, z, scaled);
  return b.select(b.bit_and(x_is_ordinary, y_is_ordinary), ordinary, special);
}

bool may_be_zero(const ir::Function& function, Value x) {
  if (const auto bits = function.constant(x)) return *bits << 1 == 0;
  return function.constant64(x).value_or(0) << 1 == 0;
}

/// Equal operands can differ only in the sign of a zero.
Value ordering_zeros(Builder& b, const ir::Inst& inst) {
  const auto [x, y, z, w] = inst.args;
  const FloatMath math(b, inst.type, inst.flags);
  const Value x_top = math.top(x);
  const Value tie =
      math.with_top(x, b.op(inst.op == Op::FMin ? Op::Or : Op::And, x_top, math.top(y)));
  const Value chosen = b.make(inst);
  return b.select(math.equal(x, y), tie, chosen);
}

Value saturated(Builder& b, const ir::Inst& inst) {
  const FloatMath math(b, inst.type, inst.flags);
  const Value zero = math.constant(0);
  const Value capped = math.op(Op::FMin, inst.args[0], math.constant(1));
  return b.select(math.less(zero, inst.args[0]), capped, zero);
}

Value flushed(Builder& b, const ir::Inst& inst) {
  const FloatMath math(b, inst.type);
  const Value top = math.top(inst.args[0]);
  const Value zero = math.from_top(b.bit_and(top, math.format().sign()));
  return b.select(b.eq(b.bit_and(top, math.format().infinity()), 0), zero, inst.args[0]);
}

constexpr u32 kHalfShift = kF32.fraction_bits - kF16.fraction_bits;
constexpr u32 kHalfRebias = static_cast<u32>(kF32.bias() - kF16.bias()) << kF32.fraction_bits;

Value float_from_half(Builder& b, Value word, u32 which) {
  const FloatMath math(b, ir::kB32);
  const Value size = b.field(word, 16 * which, 15);
  const Value moved = b.shl(size, kHalfShift);
  const Value normal = b.add(moved, kHalfRebias);
  const Value special = b.bit_or(moved, kF32.infinity());
  const Value large = b.select(b.below(size, kF16.infinity()), normal, special);
  const Value tiny = math.mul(math.from_unsigned(size), 0x1p-24);
  const Value result = b.select(b.below(size, kF16.smallest_normal()), tiny, large);
  return math.signed_like(result, b.shl(word, 16 - 16 * which));
}

Value half_from_float(Builder& b, Value x) {
  const FloatMath math(b, ir::kB32);
  const Value size = b.bit_and(x, ~kF32.sign());
  const Value nudged = b.add(size, b.field(size, kHalfShift, 1));
  const Value rounded = b.shr(b.add(nudged, low_mask(kHalfShift - 1) - kHalfRebias), kHalfShift);
  const Value normal = b.op(Op::MinU, rounded, b.constant(kF16.infinity()));
  // Beside 0.5, an f32 has the same step as an f16 denormal.
  const Value tiny = b.bit_and(math.add(size, math.constant(0.5)), 0xffff);
  const Value number = b.select(b.below(size, kHalfRebias + kF32.smallest_normal()), tiny, normal);
  const Value is_number = b.below(size, kF32.infinity() + 1);
  const Value result = b.select(is_number, number, b.constant(kF16.quiet_nan()));
  return b.bit_or(result, b.bit_and(b.shr(x, 16), kF16.sign()));
}

Value lowered_float(Builder& b, const ir::Inst& inst, const Host& host) {
  const FeatureSet& features = host.features;
  const Value x = inst.args[0];
  switch (inst.op) {
    case Op::Fma:
      if (features.has(Feature::FusedMultiplyAdd)) return {};
      return inst.type == ir::kB32 && features.has(Feature::Float64) ? fma_through_double(b, inst)
                                                                     : fma_by_parts(b, inst);
    case Op::FMin:
    case Op::FMax: {
      const bool matters = (inst.flags & ir::kExact) != 0 && may_be_zero(b.function(), x) &&
                           may_be_zero(b.function(), inst.args[1]);
      return matters && !features.has(Feature::OrderedMinMax) ? ordering_zeros(b, inst) : Value{};
    }
    case Op::Saturate: return features.has(Feature::OrderedMinMax) ? Value{} : saturated(b, inst);
    case Op::FlushDenormal: return flushed(b, inst);
    case Op::HalfToFloat: return converts_halves(host) ? Value{} : float_from_half(b, x, inst.imm);
    case Op::FloatToHalf: return converts_halves(host) ? Value{} : half_from_float(b, x);
    case Op::FloatToHalfRtz: {
      const Value truncated = ir::truncate_to_half(b, x);
      return converts_halves(host) ? b.op_imm(Op::FloatToHalf, 1, truncated)
                                   : half_from_float(b, truncated);
    }
    default: return {};
  }
}

}  // namespace

ir::Function lower_floats(const ir::Function& function, const Host& host) {
  ir::Rewriter rewriter(function);
  Builder& b = rewriter.builder();
  return rewriter.run([&](Value, const ir::Inst& inst) {
    const Value lowered = lowered_float(b, inst, host);
    return lowered ? lowered : b.make(inst);
  });
}

}  // namespace relane::passes
