#include "passes/floats/special_cases.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "ir/float_math.hpp"

namespace relane::passes {

using ir::Builder;
using ir::FloatMath;
using ir::Op;
using ir::Value;

namespace {

/// The guest's f32 functions take a denormal for zero.
Value counts_as_zero(Builder& b, const FloatMath& math, Value x) {
  return math.wide() ? math.is_zero(x) : b.eq(math.biased_exponent(x), 0);
}

/// For a function of positive numbers. `ordinary` is its value for a finite one.
Value on_positive_domain(Builder& b, const FloatMath& math, Value x, Value ordinary, Value at_zero,
                         Value at_infinity) {
  const Value summary = math.summary(x);
  const u32 infinity = math.format().infinity();
  const Value beyond = b.select(b.eq(summary, infinity), at_infinity, math.nan());
  const Value nonzero = b.select(b.below(summary, infinity), ordinary, beyond);
  return b.select(counts_as_zero(b, math, x), at_zero, nonzero);
}

/// Mesa makes f64 roots from f32 estimates, which know no f64 denormal. So the host gets only the
/// fraction, and the exponent is halved by hand.
Value root_of_fraction(Builder& b, const FloatMath& math, Op op, Value x) {
  const auto [fraction, exponent] = math.split(x);
  const Value odd = b.ne(b.bit_and(exponent, 1), 0);
  const Value root = math.op(op, b.select(odd, math.add(fraction, fraction), fraction));
  const Value half = b.sar(exponent, 1);
  return math.mul(root, math.power_of_two(op == Op::Sqrt ? half : b.sub(b.constant(0), half)));
}

Value guarded_root(Builder& b, const FloatMath& math, const ir::Inst& inst) {
  const Value x = inst.args[0];
  const Value ordinary = math.wide() ? root_of_fraction(b, math, inst.op, x) : b.make(inst);
  const Value zero = math.constant(0);
  const bool inverts = inst.op == Op::Rsq;
  const Value at_zero = math.signed_like(inverts ? math.infinity() : zero, math.top(x));
  return on_positive_domain(b, math, x, ordinary, at_zero, inverts ? zero : math.infinity());
}

/// Mesa's has neither denormal operands nor denormal results.
Value guarded_reciprocal64(Builder& b, const FloatMath& math, Value x) {
  const auto [fraction, exponent] = math.split(x);
  const Value inverse = math.op(Op::FDiv, math.constant(1), fraction);
  const Value ordinary = math.scale_by_bits(inverse, b.sub(b.constant(0), exponent));
  const Value extreme = b.select(math.is_zero(x), math.infinity(), math.constant(0));
  const Value special = b.select(math.is_nan(x), x, math.signed_like(extreme, math.top(x)));
  return b.select(math.is_ordinary(x), ordinary, special);
}

Value guarded_exp2(Builder& b, const FloatMath& math, const ir::Inst& inst) {
  const Value x = inst.args[0];
  const Value size = math.magnitude_summary(x);
  const Value negative = b.op(Op::LtS, x, b.constant(0));
  const Value limit = b.select(negative, b.constant(std::bit_cast<u32>(126.0F) + 1), b.f32(128));
  const Value extreme = b.select(negative, math.constant(0), math.infinity());
  const Value beyond = b.select(b.below(math.infinity(), size), x, extreme);
  const Value ordinary = b.make(inst);
  return b.select(b.below(size, limit), ordinary, beyond);
}

/// SwiftShader rounds the low 31 bits first. Each half converts exactly, so this rounds once.
Value float_from_halves(Builder& b, const FloatMath& math, Value x) {
  const Value high = math.mul(math.from_signed(b.shr(x, 16)), 0x1p16);
  return math.add(high, math.from_signed(b.bit_and(x, 0xffff)));
}

Value special_cases64(Builder& b, const ir::Inst& inst) {
  const FloatMath math(b, ir::kB64);
  if (inst.op == Op::Sqrt || inst.op == Op::Rsq) return guarded_root(b, math, inst);
  if (inst.op != Op::FDiv) return {};
  const Value divisor = inst.args[1];
  if (b.function().constant64(inst.args[0]) == std::bit_cast<u64>(1.0)) {
    return guarded_reciprocal64(b, math, divisor);
  }
  // Mesa takes a NaN whose payload is all in the low word for infinity.
  const Value quotient = b.make(inst);
  return b.select(math.is_nan(divisor), divisor, quotient);
}

Value special_cases32(Builder& b, const ir::Inst& inst) {
  const FloatMath math(b, ir::kB32);
  const Value x = inst.args[0];
  switch (inst.op) {
    case Op::Sqrt:
    case Op::Rsq: return guarded_root(b, math, inst);
    case Op::Log2: {
      const Value ordinary = b.make(inst);
      const Value infinity = math.infinity();
      return on_positive_domain(b, math, x, ordinary, b.bit_or(infinity, ir::kF32.sign()),
                                infinity);
    }
    case Op::Exp2: return guarded_exp2(b, math, inst);
    case Op::Sin:
    case Op::Cos: {
      const Value ordinary = b.make(inst);
      return b.select(math.is_finite(x), ordinary, math.nan());
    }
    case Op::UToFloat: return float_from_halves(b, math, x);
    default: return {};
  }
}

constexpr std::array kGuarded32{Op::Sqrt, Op::Rsq, Op::Log2,    Op::Exp2,
                                Op::Sin,  Op::Cos, Op::UToFloat};
constexpr std::array kGuarded64{Op::Sqrt, Op::Rsq, Op::FDiv};

}  // namespace

Value with_special_cases(Builder& b, const ir::Inst& inst, const Host& host) {
  if (inst.type == ir::kB64) {
    return host.features.has(Feature::IeeeFunctions64) ? Value{} : special_cases64(b, inst);
  }
  return host.features.has(Feature::IeeeFunctions32) ? Value{} : special_cases32(b, inst);
}

bool lacks_special_cases(const ir::Function& function, const Host& host) {
  const auto used = [&](Op op) { return function.uses(op); };
  const auto is_wide_function = [](const ir::Inst& inst) {
    return inst.type == ir::kB64 && std::ranges::count(kGuarded64, inst.op) != 0;
  };
  return (!host.features.has(Feature::IeeeFunctions32) && std::ranges::any_of(kGuarded32, used)) ||
         (!host.features.has(Feature::IeeeFunctions64) && std::ranges::any_of(kGuarded64, used) &&
          std::ranges::any_of(function.code, is_wide_function));
}

}  // namespace relane::passes
