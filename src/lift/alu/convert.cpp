// Conversions to and from floats. One to an integer saturates.
#include "lift/alu/alu.hpp"
#include "lift/alu/float_range.hpp"
#include "lift/alu/float_unit.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Opcode;
using isa::Type;

namespace {

/// A NaN gives zero, or `for_nan` if the result is signed.
Value truncate_to_integer(FloatUnit& unit, Value x, Type type, Value for_nan) {
  Builder& b = unit.b;
  const bool is_signed = isa::is_signed(type);
  const u32 bits = (isa::is_16_bit(type) ? 16 : 32) - (is_signed ? 1 : 0);
  const auto limit = static_cast<double>(u64{1} << bits);
  const Op convert = is_signed ? Op::FloatToS : Op::FloatToU;
  const FloatRange range = range_of_float(b.function(), x);
  const bool fits = range.exponent < static_cast<i32>(bits);
  if (fits && is_signed) {
    const Value whole = b.op(convert, x);
    return range.may_be_nan ? b.select(unit.is_nan(x), for_nan, whole) : whole;
  }
  if (fits && !range.may_be_negative && !range.may_be_nan) return b.op(convert, x);

  Value result = b.op(convert, b.op(Op::FMax, x, unit.constant(is_signed ? -limit : 0)));
  if (fits) return result;
  const Value too_large = unit.at_least(x, limit);
  result = b.select(too_large, b.constant(low_mask(bits)), result);
  if (!is_signed) return result;
  const Value nan = unit.is_nan(x);
  return b.select(nan, for_nan, result);
}

[[gnu::flatten]] Value lift_to_integer(Operands& operands) {
  const isa::Instruction& instruction = operands.instruction;
  FloatUnit unit(operands, instruction.src[0].type);
  return truncate_to_integer(unit, unit.coarse_source(0), instruction.dst.type, unit.b.constant(0));
}

/// These two saturate a NaN by its sign. That is read from the source's bits, since a host's
/// negation need not change a NaN.
Value lift_floor_to_integer(Operands& operands) {
  FloatUnit unit(operands, Type::F32);
  Builder& b = unit.b;
  const Value x = unit.source(0);
  Value whole = unit.op(Op::Floor, x);
  if (operands.instruction.opcode == Opcode::v_cvt_rpi_i32_f32) {
    // Adding a half first would round.
    const Value rounds_up = unit.at_least(unit.sub(x, whole), 0.5);
    whole = b.select(rounds_up, unit.add(whole, unit.constant(1)), whole);
  }
  const Value by_sign = b.add(b.shr(operands.integer(0), 31), 0x7fff'ffff);
  return truncate_to_integer(unit, whole, Type::I32, by_sign);
}

/// NVIDIA's driver converts a sign-extended field as signed, so that goes in two halves.
Value unsigned_to_float(FloatUnit& unit, Value x) {
  Builder& b = unit.b;
  if (b[x].op != Op::ExtractS && b[x].op != Op::ShrS) return unit.from_unsigned(x);
  const Value high = unit.mul(unit.from_unsigned(b.shr(x, 16)), 0x1p16);
  return unit.add(high, unit.from_unsigned(b.bit_and(x, 0xffff)));
}

[[gnu::flatten]] Value lift_from_integer(Operands& operands) {
  const isa::Instruction& instruction = operands.instruction;
  FloatUnit unit(operands, instruction.dst.type);
  const Value x = operands.integer(0);
  const bool is_signed = isa::is_signed(instruction.src[0].type);
  if (instruction.dst.type == Type::F32 && unit.is_directed())
    return unit.finish(unit.soft().from_integer(x, is_signed));
  return unit.finish(is_signed ? unit.from_signed(x) : unsigned_to_float(unit, x));
}

Value lift_from_byte(Operands& operands, u32 byte) {
  FloatUnit unit(operands, Type::F32);
  return unit.finish(unit.from_unsigned(unit.b.field(operands.integer(0), 8 * byte, 8)));
}

Value lift_from_sixteenths(Operands& operands) {
  FloatUnit unit(operands, Type::F32);
  const Value sixteenths = unit.from_signed(unit.b.signed_field(operands.integer(0), 0, 4));
  return unit.finish(unit.mul(sixteenths, 1.0 / 16));
}

FloatUnit half_converter(Operands& operands) {
  return {operands, Type::F16,
          operands.instruction.traits().mode_flushes_half_conversions ? Denormals::AsModeSays
                                                                      : Denormals::Kept};
}

Value lift_to_half(Operands& operands) {
  FloatUnit unit = half_converter(operands);
  return unit.finish(unit.source(0));
}

Value lift_from_half(Operands& operands) {
  return FloatUnit(operands, Type::F32).finish(half_converter(operands).source(0));
}

Value lift_to_double(Operands& operands) {
  FloatUnit from(operands, Type::F32);
  return FloatUnit(operands, Type::F64).finish(from.op(Op::FloatToDouble, from.source(0)));
}

Value lift_from_double(Operands& operands) {
  FloatUnit to(operands, Type::F32);
  return to.finish(to.rounded(Op::DoubleToFloat, FloatUnit(operands, Type::F64).source(0)));
}

/// In the low 16 bits. Adding 1.5 * 2^23 leaves a product's nearest whole number there.
Value normalised(FloatUnit& unit, u32 i, bool is_signed) {
  Builder& b = unit.b;
  const Value x = unit.coarse_source(i);
  const Value nan = unit.is_nan(x);
  const Value clamped =
      is_signed ? b.select(nan, unit.constant(0), unit.clamp(x, -1, 1)) : unit.clamp(x, 0, 1);
  const Value scale = unit.constant(is_signed ? 0x7fff : 0xffff);
  return unit.fma(clamped, scale, unit.constant(0x1.8p23));
}

/// Fills the two halves of a dword, from the first two sources.
template <typename Convert>
Value pack_sources(Operands& operands, Convert convert) {
  FloatUnit unit = half_converter(operands);
  const Value low = convert(unit, 0);
  const Value high = convert(unit, 1);
  const Value half = unit.b.constant(16);
  return unit.b.op(Op::Insert, low, high, half, half);
}

Value lift_to_normalised(Operands& operands, bool is_signed) {
  const auto convert = [&](FloatUnit& unit, u32 i) { return normalised(unit, i, is_signed); };
  if (operands.instruction.src[1].present()) return pack_sources(operands, convert);
  FloatUnit unit(operands, Type::F16);
  return convert(unit, 0);
}

Value truncated_half(FloatUnit& unit, u32 i) {
  const Value x = unit.coarse_source(i);
  return unit.to_half(unit.operands.instruction.traits().pkrtz_heeds_clamp ? unit.clamped(x) : x,
                      isa::Rounding::TowardZero);
}

/// Only a clamp needs the f16 as a number.
Value unchanged_half(FloatUnit& unit, u32 i) {
  if (unit.operands.instruction.clamp) {
    return FloatUnit(unit.operands, Type::F16, Denormals::Kept)
        .to_half(unit.clamped(unit.source(i)));
  }
  const Value bits = unit.operands.integer(i);
  return unit.mode.keeps_input_denormals16_64() ? bits : unit.flushed(bits, Type::F16);
}

Value lift_to_byte(Operands& operands) {
  constexpr std::array kRounders{Op::RoundEven, Op::Ceil, Op::Floor, Op::Trunc};
  FloatUnit unit(operands, Type::F32);
  Builder& b = unit.b;
  const Value whole =
      unit.op(kRounders[static_cast<u32>(unit.rounding(Type::F32))], unit.source(0));
  const Value byte = b.op(Op::FloatToU, unit.clamp(whole, 0, 0xff));
  const Value first = b.shl(b.bit_and(operands.integer(1), 3), 3);
  const Value rest = operands.integer(2);
  return b.op(Op::Insert, rest, byte, first, b.constant(8));
}

}  // namespace

Value conversion_result(Operands& operands) {
  switch (operands.instruction.opcode) {
    case Opcode::v_cvt_i16_f16:
    case Opcode::v_cvt_u16_f16:
    case Opcode::v_cvt_i32_f32:
    case Opcode::v_cvt_u32_f32:
    case Opcode::v_cvt_i32_f64:
    case Opcode::v_cvt_u32_f64: return lift_to_integer(operands);
    case Opcode::v_cvt_flr_i32_f32:
    case Opcode::v_cvt_rpi_i32_f32: return lift_floor_to_integer(operands);
    case Opcode::v_cvt_f16_i16:
    case Opcode::v_cvt_f16_u16:
    case Opcode::v_cvt_f32_i32:
    case Opcode::v_cvt_f32_u32:
    case Opcode::v_cvt_f64_i32:
    case Opcode::v_cvt_f64_u32: return lift_from_integer(operands);
    case Opcode::v_cvt_f32_ubyte0: return lift_from_byte(operands, 0);
    case Opcode::v_cvt_f32_ubyte1: return lift_from_byte(operands, 1);
    case Opcode::v_cvt_f32_ubyte2: return lift_from_byte(operands, 2);
    case Opcode::v_cvt_f32_ubyte3: return lift_from_byte(operands, 3);
    case Opcode::v_cvt_off_f32_i4: return lift_from_sixteenths(operands);

    case Opcode::v_cvt_f16_f32: return lift_to_half(operands);
    case Opcode::v_cvt_f32_f16: return lift_from_half(operands);
    case Opcode::v_cvt_f64_f32: return lift_to_double(operands);
    case Opcode::v_cvt_f32_f64: return lift_from_double(operands);

    case Opcode::v_cvt_pkrtz_f16_f32: return pack_sources(operands, truncated_half);
    case Opcode::v_pack_b32_f16: return pack_sources(operands, unchanged_half);
    case Opcode::v_cvt_norm_i16_f16:
    case Opcode::v_cvt_pknorm_i16_f16:
    case Opcode::v_cvt_pknorm_i16_f32: return lift_to_normalised(operands, true);
    case Opcode::v_cvt_norm_u16_f16:
    case Opcode::v_cvt_pknorm_u16_f16:
    case Opcode::v_cvt_pknorm_u16_f32: return lift_to_normalised(operands, false);
    case Opcode::v_cvt_pk_u8_f32:
    case Opcode::v_cvt_pkaccum_u8_f32: return lift_to_byte(operands);
    default: return {};
  }
}

}  // namespace relane::lift
