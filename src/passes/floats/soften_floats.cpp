#include "passes/floats/soften_floats.hpp"

#include <algorithm>

#include "ir/float_math.hpp"
#include "ir/rewriter.hpp"
#include "ir/soft_float.hpp"

namespace relane::passes {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;

/// The operations that round nothing, and so need no float to be taken apart.
class FloatBits {
 public:
  FloatBits(Builder& builder, ir::Type type) : b_(builder), math_(builder, type) {}

  Value negated(Value x) const { return math_.with_top(x, b_.bit_xor(math_.top(x), kSign)); }
  Value size(Value x) const { return math_.with_top(x, b_.bit_and(math_.top(x), ~kSign)); }
  Value is_nan(Value x) const {
    return b_.below(b_.constant(math_.format().infinity()), math_.magnitude_summary(x));
  }

  Value compare(Op op, Value x, Value y) const {
    const Value x_is_nan = is_nan(x);
    const Value ordered = b_.bit_not(b_.bit_or(x_is_nan, is_nan(y)));
    const Value are_zeros = math_.is_zero(b_.bit_or(x, y));
    const Value equal = b_.bit_or(are_zeros, b_.eq(x, y));
    if (op == Op::FEq) return b_.bit_and(ordered, equal);
    if (op == Op::FNe) return b_.bit_and(ordered, b_.bit_not(equal));
    const Value before = ranks_below(x, y);
    return b_.bit_and(ordered, op == Op::FLe ? b_.bit_or(before, equal)
                                             : b_.bit_and(before, b_.bit_not(are_zeros)));
  }

  Value extreme(Op op, Value x, Value y) const {
    const Value better = op == Op::FMin ? ranks_below(x, y) : ranks_below(y, x);
    const Value wins = b_.bit_and(better, b_.bit_not(is_nan(x)));
    return b_.select(b_.bit_or(wins, is_nan(y)), x, y);
  }

  Value saturated(Value x) const {
    const Value zero = math_.constant(0);
    const Value capped = extreme(Op::FMin, x, math_.constant(1));
    return b_.select(compare(Op::FLt, zero, x), capped, zero);
  }

  /// What is added before the fraction is cut off makes the difference between the four.
  Value whole(Op op, Value x) const {
    const auto places = static_cast<u32>(math_.precision() - 1);
    const auto bias = static_cast<u32>(math_.format().bias());
    const Value exponent = b_.add(math_.biased_exponent(x), 0 - bias);
    const Value fraction = b_.op(Op::ShrU, number((u64{1} << places) - 1), exponent);
    const Value negative = b_.op(Op::LtS, math_.top(x), b_.constant(0));
    const Value outward = op == Op::Floor  ? negative
                          : op == Op::Ceil ? b_.bit_not(negative)
                                           : Builder::kFalse;
    Value added = b_.select(outward, fraction, number(0));
    Value reaches_one = b_.bit_and(outward, b_.bit_not(math_.is_zero(x)));
    if (op == Op::RoundEven) {
      const Value odd = b_.op(Op::ShrU, x, b_.sub(b_.constant(places), exponent));
      const Value below_half = b_.shr(fraction, 1);
      added = b_.add(below_half, b_.bit_and(odd, number(1)));
      const Value half = math_.constant(0.5);
      reaches_one = b_.below(half, size(x));
    }
    const Value sum = b_.add(x, added);
    const Value cut = b_.bit_and(sum, b_.bit_not(fraction));
    const Value one = math_.constant(1);
    const Value least = b_.select(reaches_one, one, number(0));
    const Value small = math_.signed_like(least, math_.top(x));
    const Value large = b_.select(b_.below(exponent, places), cut, x);
    return b_.select(b_.op(Op::LtS, exponent, b_.constant(0)), small, large);
  }

 private:
  static constexpr u32 kSign = 1U << 31;

  Value number(u64 bits) const {
    return math_.wide() ? b_.constant64(bits) : b_.constant(low_half(bits));
  }
  /// -0 is below +0.
  Value ranks_below(Value x, Value y) const {
    const auto rank = [&](Value v) {
      return b_.bit_xor(v, b_.shr(b_.sar(v, math_.wide() ? 63 : 31), 1));
    };
    const Value first = rank(x);
    return b_.op(Op::LtS, first, rank(y));
  }

  Builder& b_;
  ir::FloatMath math_;
};

Value softened(Builder& b, const ir::Inst& inst) {
  const auto [x, y, z, none] = inst.args;
  const ir::Type type = has(inst.op, ir::kGivesFloat) ? inst.type : b.type_of(x);
  const ir::SoftFloat soft(b, type == ir::kB64 ? 64 : 32,
                           {.flushes = (inst.flags & ir::kFlushes) != 0});
  const ir::FloatMath math(b, type);
  const FloatBits bits(b, type);
  switch (inst.op) {
    case Op::FAdd: return soft.add(x, y);
    case Op::FSub: return soft.add(x, bits.negated(y));
    case Op::FMul: return soft.mul(x, y);
    case Op::Fma: return soft.fma(x, y, z);
    case Op::FMad: return soft.add(soft.mul(x, y), z);
    case Op::FDiv:
    case Op::FDivRounded: return soft.divide(x, y);
    case Op::RcpTight: return soft.divide(math.constant(1), x);
    case Op::Sqrt: return soft.root(x);
    case Op::Rsq: {
      const Value root = soft.root(x);
      return soft.divide(math.constant(1), root);
    }
    case Op::Ldexp: return soft.scale(x, y);
    case Op::FNeg: return bits.negated(x);
    case Op::FAbs: return bits.size(x);
    case Op::FMin:
    case Op::FMax: return bits.extreme(inst.op, x, y);
    case Op::Saturate: return bits.saturated(x);
    case Op::Floor:
    case Op::Ceil:
    case Op::Trunc:
    case Op::RoundEven: return bits.whole(inst.op, x);
    case Op::Fract: return soft.add(x, bits.negated(bits.whole(Op::Floor, x)));
    case Op::FEq:
    case Op::FNe:
    case Op::FLt:
    case Op::FLe: return bits.compare(inst.op, x, y);
    case Op::IsNan: return bits.is_nan(x);
    case Op::FloatToS:
    case Op::FloatToU: return soft.to_integer(x);
    case Op::SToFloat:
    case Op::UToFloat: return soft.from_integer(x, inst.op == Op::SToFloat);
    case Op::FloatToDouble: return soft.convert(x, 32);
    case Op::DoubleToFloat: return soft.convert(x, 64);
    case Op::FloatToHalfRtz:
      return ir::SoftFloat(b, 16, {.rounding = ir::Rounding::TowardZero}).convert(x, 32);
    default: return b.make(inst);
  }
}

bool is_softened(const ir::Function& function, const ir::Inst& inst, Softened which) {
  if (which == Softened::Nothing || (ir::properties_of(inst.op) & ir::kFloat) == 0) return false;
  if (inst.type == ir::kB64 || function[inst.args[0]].type == ir::kB64) return true;
  constexpr std::array kLeftToHost{Op::Sqrt,     Op::Rsq,      Op::FloatToS,
                                   Op::FloatToU, Op::SToFloat, Op::UToFloat};
  return which == Softened::All && std::ranges::count(kLeftToHost, inst.op) == 0;
}

}  // namespace

Softened floats_to_soften(const Host& host, const Approximations& approximations) {
  if (!host.features.has(Feature::PreserveSpecialFloats) &&
      !approximations.allows(Approximation::HostSpecialFloats)) {
    return Softened::All;
  }
  return host.features.has(Feature::Float64) ? Softened::Nothing : Softened::Doubles;
}

Host without_unsafe_floats(Host host, Softened which) {
  if (which != Softened::All) return host;
  for (const Feature feature :
       {Feature::Float16, Feature::Float64, Feature::IeeeFunctions32, Feature::FlushesDenormals32,
        Feature::DenormFlush32, Feature::KeepsDenormals32, Feature::DenormPreserve32}) {
    host.features.remove(feature);
  }
  return host;
}

ir::Function soften_floats(ir::Function function, Softened which) {
  const auto applies = [&](const ir::Inst& inst) { return is_softened(function, inst, which); };
  if (which == Softened::Nothing || std::ranges::none_of(function.code, applies)) return function;
  ir::Rewriter rewriter(function);
  return rewriter.run([&](Value old, const ir::Inst& inst) {
    return applies(function[old]) ? softened(rewriter.builder(), inst) : rewriter.keep(old, inst);
  });
}

}  // namespace relane::passes
