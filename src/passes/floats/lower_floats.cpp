#include "passes/floats/lower_floats.hpp"

#include "ir/float_math.hpp"
#include "ir/halves.hpp"
#include "ir/rewriter.hpp"
#include "passes/floats/fma_by_parts.hpp"
#include "passes/floats/special_cases.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::kF16;
using ir::kF32;
using ir::Op;
using ir::Value;

namespace {

Value fma_through_double(Builder& b, const ir::Inst& inst) {
  std::array<Value, 3> wide;
  for (u32 i = 0; i < wide.size(); ++i) wide[i] = b.op(Op::FloatToDouble, inst.args[i]);
  return b.op(Op::DoubleToFloat, fma_of_widened(b, wide[0], wide[1], wide[2]));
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

Value flushed(Builder& b, const ir::Inst& inst, const Host& host) {
  const FloatMath math(b, inst.type);
  const Value x = inst.args[0];
  const Value top = math.top(x);
  const Value zero = math.from_top(b.bit_and(top, math.format().sign()));
  // A GPU takes the magnitude for nothing, so that test is the shorter.
  const bool compares = !math.wide() && host.features.has(Feature::PreserveSpecialFloats);
  const Value is_tiny = compares ? math.less(math.abs(x), 0x1p-126)
                                 : b.eq(b.bit_and(top, math.format().infinity()), 0);
  return b.select(is_tiny, zero, x);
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
  // Beside 0.5, an f32 has the same spacing as an f16 denormal.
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
    case Op::FlushDenormal: return flushed(b, inst, host);
    case Op::HalfToFloat:
      return ir::converts_halves(host) ? Value{} : float_from_half(b, x, inst.imm);
    case Op::FloatToHalf: return ir::converts_halves(host) ? Value{} : half_from_float(b, x);
    case Op::FloatToHalfRtz: {
      const Value truncated = ir::truncate_to_half(b, x);
      return ir::converts_halves(host) ? b.op_imm(Op::FloatToHalf, 1, truncated)
                                       : half_from_float(b, truncated);
    }
    default: return with_special_cases(b, inst, host);
  }
}

bool host_lacks_some(const ir::Function& function, const Host& host) {
  return (!host.features.has(Feature::FusedMultiplyAdd) && function.uses(Op::Fma)) ||
         (!host.features.has(Feature::OrderedMinMax) &&
          function.uses_any({Op::FMin, Op::FMax, Op::Saturate})) ||
         (!ir::converts_halves(host) && function.uses_any({Op::HalfToFloat, Op::FloatToHalf})) ||
         lacks_special_cases(function, host);
}

}  // namespace

bool has_floats_to_lower(const ir::Function& function, const Host& host) {
  return function.uses_any({Op::FlushDenormal, Op::FloatToHalfRtz}) ||
         host_lacks_some(function, host);
}

ir::Function lower_floats(const ir::Function& function, const Host& host) {
  ir::Rewriter rewriter(function);
  Builder& b = rewriter.builder();
  static constexpr ir::Shown kOnAnyHost{Op::FlushDenormal, Op::FloatToHalfRtz};
  static constexpr ir::Shown kOnSomeHost([](Op op) {
    const bool is_basic = op == Op::FAdd || op == Op::FSub || op == Op::FMul || op == Op::FMad;
    return (has(op, ir::kFloat) && !is_basic) || op == Op::FlushDenormal;
  });
  const ir::Shown& shown = host_lacks_some(function, host) ? kOnSomeHost : kOnAnyHost;
  return rewriter.run_on(shown, [&](Value old, const ir::Inst& inst) {
    const Value lowered = lowered_float(b, inst, host);
    return lowered ? lowered : rewriter.keep(old, inst);
  });
}

}  // namespace relane::passes
