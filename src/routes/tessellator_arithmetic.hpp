// Shorthand for the tessellator's arithmetic.
//
// Hosts divide integers slowly, so it divides and takes roots in floats. Each such result is kept
// further from a whole number than Vulkan lets it err, so every host rounds it to the same integer.
#pragma once

#include "ir/builder.hpp"

namespace relane::routes::tessellator {

using ir::Builder;
using ir::Op;
using ir::Value;

/// Coordinates and fractional factors are 16.16 fixed point.
inline constexpr u32 kOne = 1 << 16;
inline constexpr u32 kHalf = kOne / 2;

inline Value minus(Builder& b, Value a, u32 amount) { return b.add(a, 0 - amount); }
inline Value one_if(Builder& b, Value condition) {
  return b.select(condition, b.constant(1), b.constant(0));
}
inline Value is_odd(Builder& b, Value a) { return b.ne(b.bit_and(a, 1), 0); }

inline Value to_float(Builder& b, Value whole) {
  return b.make({.op = Op::UToFloat, .type = ir::kB32, .args = {whole}});
}
inline Value float_sum(Builder& b, Value x, Value y) { return b.op(Op::FAdd, x, y); }
inline Value float_product(Builder& b, Value x, Value y) { return b.op(Op::FMul, x, y); }

/// The least integer whose square, times `divisor`, reaches `dividend`, which is 1 to 65,536.
inline Value root_rounded_up(Builder& b, Value dividend, float divisor) {
  Value square = float_sum(b, to_float(b, dividend), b.f32(-0.5F));
  if (divisor != 1) square = float_product(b, square, b.f32(1 / divisor));
  return b.add(b.op(Op::FloatToU, b.op(Op::Sqrt, square)), 1);
}

/// Rounded down. The dividend is below 65,536.
inline Value small_quotient(Builder& b, Value dividend, Value divisor) {
  const Value biased = float_sum(b, to_float(b, dividend), b.f32(0.5F));
  return b.op(Op::FloatToU, b.op(Op::FDiv, biased, to_float(b, divisor)));
}

}  // namespace relane::routes::tessellator
