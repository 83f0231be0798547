#include "lift/alu/float_unit.hpp"

#include <array>
#include <bit>

namespace relane::lift {

using ir::Op;
using ir::Value;
using isa::Type;

namespace {

u8 denormal_flags(Type type, Type source, Denormals denormals, ModeView mode) {
  // An f32 denormal rounds to the least f16 if it is rounded away from zero, and else to a zero.
  const bool may_round_away = mode.rounding16_64() != isa::Rounding::NearestEven;
  if (FloatUnit::is_half(type))
    return source == Type::F32 && may_round_away ? ir::kKeepDenormals : 0;
  const bool mode_keeps =
      type == Type::F64 ? mode.keeps_input_denormals16_64() || mode.keeps_output_denormals16_64()
                        : mode.keeps_input_denormals32() || mode.keeps_output_denormals32();
  const bool keeps =
      denormals == Denormals::Kept || (denormals != Denormals::Flushed && mode_keeps);
  return keeps ? ir::kKeepDenormals : 0;
}

}  // namespace

FloatUnit::FloatUnit(Operands& sources, Type type, Denormals denormals, ModeView current)
    : FloatMath(sources.b, type == Type::F64 ? ir::kB64 : ir::kB32,
                denormal_flags(type, sources.instruction.src[0].type, denormals, current)),
      operands(sources),
      b(sources.b),
      mode(current),
      strict(sources.context.shader.float_policy == FloatPolicy::Strict),
      type_(type),
      denormals_(denormals) {}

bool FloatUnit::keeps_input(Type type) const {
  if (denormals_ == Denormals::Flushed) return false;
  if (denormals_ == Denormals::Kept) return true;
  return type == Type::F32 ? mode.keeps_input_denormals32() : mode.keeps_input_denormals16_64();
}

bool FloatUnit::keeps_output(Type type) const {
  if (denormals_ != Denormals::AsModeSays) return denormals_ != Denormals::Flushed;
  return type == Type::F32 ? mode.keeps_output_denormals32() : mode.keeps_output_denormals16_64();
}

Value FloatUnit::flushed_half(Value x) {
  const Value tiny = b.eq(b.bit_and(x, ir::kF16.infinity()), 0);
  return b.select(tiny, b.bit_and(x, ir::kF16.sign()), x);
}

Value FloatUnit::flushed(Value x, Type type) {
  if (is_half(type)) return flushed_half(x);
  return (b[x].flags & ir::kFlushes) != 0 ? x : b.op(Op::FlushDenormal, x);
}

Value FloatUnit::modified(Value x, u32 i) {
  const isa::Operand& operand = operands.instruction.src[i];
  if (is_half(operand.type)) {
    x = b.op(Op::HalfToFloat, keeps_input(operand.type) ? x : flushed(x, operand.type));
  }
  if (operand.abs) x = abs(x);
  return operands.negated(i) ? neg(x) : x;
}

Value FloatUnit::source(u32 i) {
  const Type type = operands.instruction.src[i].type;
  const Value x = coarse_source(i);
  return is_half(type) || keeps_input(type) ? x : flushed(x, type);
}

Value FloatUnit::directed(Op operation, Value x, Value y, Value z) const {
  switch (operation) {
    case Op::FAdd: return soft().add(x, y);
    case Op::FSub: return soft().add(x, with_top(y, b.bit_xor(top(y), format().sign())));
    case Op::FMul: return soft().mul(x, y);
    case Op::Fma: return soft().fma(x, y, z);
    default: return soft().convert(x, 64);
  }
}

Value FloatUnit::rounded(Op operation, Value x, Value y, Value z) const {
  if (is_directed()) return directed(operation, x, y, z);
  if (!flushes_result()) return op(operation, x, y, z);
  if (!wide() && (!keeps_input(type_) || operation == Op::DoubleToFloat)) {
    return b.make({.op = operation, .flags = ir::kExact | ir::kFlushes, .args = {x, y, z}});
  }
  const bool multiplies = operation == Op::FMul || operation == Op::Fma;
  return multiplies ? flushed_product(x, y, z) : b.op(Op::FlushDenormal, op(operation, x, y));
}

Value FloatUnit::rounded_scale(Value x, Value exponent) const {
  if (is_directed()) return soft().scale(x, exponent);
  if (!flushes_result()) return scale(x, exponent);
  if (!wide() && !keeps_input(type_)) return FloatMath(b, type(), ir::kFlushes).scale(x, exponent);
  // Only a result that was already normal stays so.
  const Value result = scale_by_bits(x, exponent);
  const Value least = b.sub(b.constant(static_cast<u32>(2 - format().bias())), split(x).exponent);
  const Value vanishes = b.bit_and(is_ordinary(x), b.op(Op::LtS, exponent, least));
  return b.select(vanishes, signed_like(constant(0), top(x)), result);
}

Value FloatUnit::scaled(Value result, Type type, bool is_approximate) {
  const bool mode_keeps =
      type == Type::F32 ? mode.keeps_output_denormals32() : mode.keeps_output_denormals16_64();
  if (mode.ieee() || (mode_keeps && denormals_ != Denormals::Flushed)) return result;
  constexpr std::array kFactors{1.0, 2.0, 4.0, 0.5};
  const double factor = kFactors[static_cast<u32>(operands.instruction.omod)];
  FloatUnit scaler(operands, type, Denormals::Flushed);
  if (is_half(type)) result = to_half(result, is_approximate ? isa::Rounding{} : rounding(type));
  const Value normal =
      is_half(type) ? b.op(Op::HalfToFloat, flushed(result, type)) : flushed(result, type);
  // A zero loses its sign before it is scaled.
  const Value x = scaler.add(normal, scaler.constant(0));
  const Value product = scaler.rounded(Op::FMul, x, scaler.constant(factor));
  return is_half(type) ? b.op(Op::HalfToFloat, scaler.to_half(product, rounding(type))) : product;
}

Value FloatUnit::overflowing(Value result, std::initializer_list<Value> sources) const {
  if (!is_half(operands.instruction.dst.type) || !mode.f16_saturates()) return result;
  Value overflows = is_infinite(result);
  for (const Value one : sources) overflows = b.bit_and(overflows, is_finite(one));
  return b.select(overflows, signed_like(constant(0x1p16), result), result);
}

Value FloatUnit::clamped(Value result) {
  if (!operands.instruction.clamp) return result;
  const Value saturated = op(Op::Saturate, result);
  return mode.dx10_clamp() ? saturated : b.select(is_nan(result), result, saturated);
}

Value FloatUnit::to_half(Value x, isa::Rounding rounding) {
  if (rounding == isa::Rounding::Up || rounding == isa::Rounding::Down) {
    const ir::RoundingRule to_side{!keeps_output(Type::F16), static_cast<ir::Rounding>(rounding),
                                   mode.f16_saturates()};
    return ir::SoftFloat(b, 16, to_side).convert(x, 32);
  }
  if (mode.f16_saturates()) {
    const Value finite = less(abs(x), infinity());
    x = b.select(finite, clamp(x, -ir::kLargestHalf, ir::kLargestHalf), x);
  }
  const bool truncates = rounding == isa::Rounding::TowardZero;
  const Value half = b.op(truncates ? Op::FloatToHalfRtz : Op::FloatToHalf, x);
  if (keeps_output(Type::F16)) return half;
  if (truncates) return flushed(half, Type::F16);
  // Anything less is below the smallest normal even when rounded to full precision.
  constexpr u32 kLeastUnflushed = std::bit_cast<u32>(0x1p-14F - 0x1p-26F);
  const Value tiny = b.below(b.bit_and(x, ~ir::kF32.sign()), kLeastUnflushed);
  return b.select(tiny, b.bit_and(half, ir::kF16.sign()), half);
}

Value FloatUnit::finish(Value result, bool is_approximate) {
  const isa::Instruction& instruction = operands.instruction;
  const Type type = instruction.dst.type;
  if (instruction.omod != isa::OutputModifier::None) result = scaled(result, type, is_approximate);
  result = clamped(result);
  if (is_half(type)) return to_half(result, is_approximate ? isa::Rounding{} : rounding(type));
  return keeps_output(type) ? result : flushed(result, type);
}

}  // namespace relane::lift
