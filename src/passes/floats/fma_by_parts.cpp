#include "passes/floats/fma_by_parts.hpp"

#include <array>

#include "ir/float_math.hpp"

namespace relane::passes {

using ir::FloatMath;
using ir::Op;
using ir::Value;

namespace {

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

}  // namespace

// Boldo and Melquiond's emulation, on the operands' fractions.
Value fma_by_parts(ir::Builder& b, const ir::Inst& inst) {
  const auto [x, y, z, none] = inst.args;
  const FloatMath math(b, inst.type, inst.flags & ir::kKeepDenormals);
  // Between taking the operands apart and the final scaling, nothing is denormal.
  const FloatMath moderate(b, inst.type);
  const FloatMath::Parts x_parts = math.split(x);
  const FloatMath::Parts y_parts = math.split(y);
  const FloatMath::Parts z_parts = math.split(z);

  // Of a term further than this below the other, only the sign counts, so it is moved up to there.
  const auto reach = static_cast<u32>(2 * math.precision() + 8);
  const Value z_is_zero = math.is_zero(z);
  const Value own_exponent = b.add(x_parts.exponent, y_parts.exponent);
  const Value raised = b.op(Op::MaxS, own_exponent, b.add(z_parts.exponent, 0 - reach));
  const Value exponent = b.select(z_is_zero, own_exponent, raised);
  const Value gap = b.op(Op::MaxS, b.sub(z_parts.exponent, exponent), b.constant(0 - reach));
  const Value addend =
      b.select(z_is_zero, z, moderate.mul(z_parts.fraction, math.power_of_two(gap)));

  const FloatMath::Rounded product = exact_product(moderate, x_parts.fraction, y_parts.fraction);
  const FloatMath::Rounded head = moderate.exact_sum(addend, product.value);
  const Value tail = moderate.add_rounding_to_odd(head.error, product.error);
  const FloatMath::Rounded sum = moderate.exact_sum(head.value, tail);
  const Value ordinary = math.scale_inexact(sum.value, sum.error, exponent);

  // Otherwise the product is zero, infinite or NaN, or its size does not matter.
  const Value x_is_ordinary = math.is_ordinary(x);
  const Value y_is_ordinary = math.is_ordinary(y);
  const Value simple_x = b.select(x_is_ordinary, x_parts.fraction, x);
  const Value simple_y = b.select(y_is_ordinary, y_parts.fraction, y);
  const Value simple_product = moderate.mul(simple_x, simple_y);
  const Value only_z = b.bit_and(math.is_zero(simple_product), math.is_ordinary(z));
  const Value special = b.select(only_z, z, moderate.add(simple_product, z));
  const Value factors_are_ordinary = b.bit_and(x_is_ordinary, y_is_ordinary);
  return b.select(b.bit_and(factors_are_ordinary, math.is_finite(z)), ordinary, special);
}

Value fma_of_widened(ir::Builder& b, Value x, Value y, Value z) {
  const FloatMath math(b, ir::kB64);
  return math.add_rounding_to_odd(math.mul(x, y), z);
}

}  // namespace relane::passes
