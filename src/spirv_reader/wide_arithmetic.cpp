// The operations on 64-bit integers that the IR has only for 32 bits.
#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {
namespace {

Value is_negative(ir::Builder& b, Value x) { return b.op(Op::LtS, b.high(x), b.constant(0)); }

Value negated_if(ir::Builder& b, Value condition, Value x) {
  return b.select(condition, b.sub(b.constant64(0), x), x);
}

struct Division {
  Value quotient;
  Value remainder;
};

/// Long division: the dividend's bits move out into the remainder as the quotient's move in.
Division divide_unsigned(ir::Builder& b, Value x, Value y) {
  const Value zero = b.constant64(0);
  const Value one = b.constant64(1);
  b.begin_loop();
  const Value bits = b.loop_phi(x);
  const Value rest = b.loop_phi(zero);
  const Value step = b.loop_phi(b.constant(0));
  const Value doubled = b.bit_or(b.shl(rest, 1), b.shr(bits, 63));
  const Value overflows = is_negative(b, rest);
  const Value goes = b.bit_or(overflows, b.op(Op::LeU, y, doubled));
  const Value next_rest = b.select(goes, b.sub(doubled, y), doubled);
  const Value moved = b.shl(bits, 1);
  const Value next_bits = b.select(goes, b.bit_or(moved, one), moved);
  const Value next_step = b.add(step, 1);
  b.set_next(bits, next_bits);
  b.set_next(rest, next_rest);
  b.set_next(step, next_step);
  b.end_loop(b.below(next_step, 64));
  return {b.exit(next_bits), b.exit(next_rest)};
}

Value divide(ir::Builder& b, spv::Op opcode, Value x, Value y) {
  using enum spv::Op;
  if (opcode == OpUDiv) return divide_unsigned(b, x, y).quotient;
  if (opcode == OpUMod) return divide_unsigned(b, x, y).remainder;
  const Value x_below = is_negative(b, x);
  const Value y_below = is_negative(b, y);
  const Value opposed = b.bit_xor(x_below, y_below);
  const Value dividend = negated_if(b, x_below, x);
  const Division sizes = divide_unsigned(b, dividend, negated_if(b, y_below, y));
  if (opcode == OpSDiv) return negated_if(b, opposed, sizes.quotient);
  const Value rest = negated_if(b, x_below, sizes.remainder);
  if (opcode == OpSRem) return rest;
  const Value wraps = b.bit_and(opposed, b.ne(rest, b.constant64(0)));
  return b.select(wraps, b.add(rest, y), rest);
}

/// Converts the top 32 bits, with one more to say whether any below them is set.
Value unsigned_to_float(ir::Builder& b, Value x) {
  const Value dropped = b.add(b.op(Op::FindMsbU, b.high(x)), 1);
  const Value kept = b.op(Op::ShrU, x, dropped);
  const Value is_exact = b.eq(b.op(Op::Shl, kept, dropped), x);
  const Value top = b.select(is_exact, b.low(kept), b.bit_or(b.low(kept), 1));
  const Value rounded = b.make({.op = Op::UToFloat, .type = ir::kB32, .args = {top}});
  return b.op(Op::FMul, rounded, b.shl(b.add(dropped, 127), 23));
}

Value float_to_unsigned(ir::Builder& b, Value x) {
  const Value high = b.op(Op::Floor, b.op(Op::FMul, x, b.f32(0x1p-32F)));
  const Value low = b.op(Op::FloatToU, b.op(Op::Fma, high, b.f32(-0x1p32F), x));
  return b.pack(low, b.op(Op::FloatToU, high));
}

}  // namespace

Value read_wide_arithmetic(Context& c, spv::Op opcode, Value x, Value y) {
  using enum spv::Op;
  ir::Builder& b = c.b;
  const bool takes_float = opcode == OpConvertFToS || opcode == OpConvertFToU;
  const bool converts = takes_float || opcode == OpConvertSToF || opcode == OpConvertUToF;
  if (!c.require(b.type_of(x) == (takes_float ? ir::kB32 : ir::kB64) &&
                     (converts || b.type_of(y) == ir::kB64),
                 "an operand has the wrong type")) {
    return b.undef(ir::kB32);
  }
  if (!converts) return divide(b, opcode, x, y);
  if (takes_float) {
    const Value size = float_to_unsigned(b, b.op(Op::FAbs, x));
    return negated_if(b, b.op(Op::FLt, x, b.f32(0)), size);
  }
  const Value below = opcode == OpConvertSToF ? is_negative(b, x) : ir::Builder::kFalse;
  const Value size = unsigned_to_float(b, negated_if(b, below, x));
  return b.select(below, b.op(Op::FNeg, size), size);
}

}  // namespace relane::spirv_reader
