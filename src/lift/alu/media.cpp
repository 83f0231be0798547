// Integer operations on the bytes, nibbles and halves of a dword.
#include "lift/alu/alu.hpp"
#include "lift/alu/bits.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

Value insert_field(Builder& b, Value base, Value field, u32 first, u32 count) {
  const Value position = b.constant(first);
  return b.op(Op::Insert, base, field, position, b.constant(count));
}

Value distance(Builder& b, Value x, Value y) {
  const Value larger = b.op(Op::MaxU, x, y);
  return b.sub(larger, b.op(Op::MinU, x, y));
}

/// A masked sum leaves out the fields that are zero in `reference`.
Value sum_of_distances(Builder& b, Value x, Value reference, u32 width, bool masked) {
  Value sum = b.constant(0);
  for (u32 first = 0; first < 32; first += width) {
    const Value wanted = b.field(reference, first, width);
    Value term = distance(b, b.field(x, first, width), wanted);
    if (masked) term = b.select(b.eq(wanted, 0), wanted, term);
    sum = b.add(sum, term);
  }
  return sum;
}

/// Adds the third source.
Value accumulate(Operands& operands, Value term) {
  Builder& b = operands.b;
  const Value total = operands.integer(2);
  if (!operands.saturates()) return b.add(total, term);
  const bool is_signed = isa::is_signed(operands.instruction.dst.type);
  const Value wide_total = widen(b, total, is_signed);
  return saturate_wide(b, b.add(wide_total, widen(b, term, is_signed)), is_signed);
}

/// Four sums of distances, from each of the first four bytes of `x` on.
Value sliding_distances(Operands& operands, Value x, Value reference) {
  Builder& b = operands.b;
  const isa::Instruction& instruction = operands.instruction;
  const bool packed = instruction.dst.size == 2;
  const bool masked = instruction.opcode != Opcode::v_qsad_pk_u16_u8;
  std::array<Value, 4> sums;
  for (u32 i = 0; i < sums.size(); ++i) {
    const Value term = sum_of_distances(b, b.low(b.shr(x, 8 * i)), reference, 8, masked);
    Value total = operands.context.read(instruction, instruction.src[2], packed ? i / 2 : i);
    if (packed) total = b.field(total, 16 * (i % 2), 16);
    if (operands.saturates()) {
      total = b.op(Op::MinU, total, b.sub(b.constant(packed ? 0xffff : ~0U), term));
    }
    sums[i] = b.add(total, term);
  }
  if (!packed) return b.compose(sums);
  const Value low = insert_field(b, sums[0], sums[1], 16, 16);
  return b.pack(low, insert_field(b, sums[2], sums[3], 16, 16));
}

Value dot_of_fields(Operands& operands, Value x, Value y, u32 width) {
  Builder& b = operands.b;
  const Op extract = isa::is_signed(operands.instruction.dst.type) ? Op::ExtractS : Op::ExtractU;
  const Value count = b.constant(width);
  Value sum = b.constant(0);
  for (u32 first = 0; first < 32; first += width) {
    const Value factor = b.op(extract, x, b.constant(first), count);
    sum = b.add(sum, b.mul(factor, b.op(extract, y, b.constant(first), count)));
  }
  return accumulate(operands, sum);
}

/// Two products of halves can overflow a dword by themselves.
Value dot_of_halves(Operands& operands, Value x, Value y) {
  Builder& b = operands.b;
  const Value total = operands.integer(2);
  const Value low = b.mul(x, y);
  operands.high_half = true;
  const Value high_x = operands.integer(0);
  const Value high = b.mul(high_x, operands.integer(1));
  if (!operands.saturates()) return b.add(b.add(low, high), total);

  const bool is_signed = isa::is_signed(operands.instruction.dst.type);
  Value sum = widen(b, total, is_signed);
  for (const Value product : {low, high}) sum = b.add(sum, widen(b, product, is_signed));
  return saturate_wide(b, sum, is_signed);
}

/// Each byte's average, rounded up where the byte of `round` is odd.
Value average_bytes(Builder& b, Value x, Value y, Value round) {
  const Value differing = b.bit_xor(x, y);
  const Value half = b.bit_and(b.shr(differing, 1), 0x7f7f'7f7f);
  const Value floor = b.add(half, b.bit_and(x, y));
  return b.add(floor, b.bit_and(b.bit_and(differing, round), 0x0101'0101));
}

/// Selectors 0 to 7 take a byte, 8 to 11 the sign of a half, 12 zeros and the rest ones.
Value permuted_byte(Builder& b, Value high, Value low, Value selector) {
  const auto from_sources = [&](Op extract, Value bit, u32 count) {
    const Value word = b.select(b.below(bit, 32), low, high);
    const Value first = b.bit_and(bit, 31);
    return b.op(extract, word, first, b.constant(count));
  };
  const Value is_byte = b.below(selector, 8);
  const Value byte = from_sources(Op::ExtractU, b.shl(selector, 3), 8);
  if (is_byte == Builder::kTrue) return byte;
  const Value sign = from_sources(Op::ExtractS, b.bit_or(b.shl(b.bit_and(selector, 3), 4), 15), 1);
  const Value ones = b.constant(0xff);
  const Value filler = b.select(b.eq(selector, 12), b.constant(0), ones);
  return b.select(is_byte, byte, b.select(b.below(selector, 12), sign, filler));
}

Value permuted_half(Builder& b, Value high, Value low, Value selectors) {
  // Compilers mostly move whole halves.
  for (u32 first = 0; first < 8; first += 2) {
    if (b.function().is_constant(selectors, first | (first + 1) << 8)) {
      return b.shr(first < 4 ? low : high, 8 * (first % 4));
    }
  }
  const Value first = permuted_byte(b, high, low, b.field(selectors, 0, 8));
  return insert_field(b, first, permuted_byte(b, high, low, b.field(selectors, 8, 8)), 8, 8);
}

Value permute_bytes(Builder& b, Value high, Value low, Value selectors) {
  const Value first = permuted_half(b, high, low, b.field(selectors, 0, 16));
  return insert_field(b, first, permuted_half(b, high, low, b.shr(selectors, 16)), 16, 16);
}

Value pack_saturated(Builder& b, Value x, Value y, bool is_signed) {
  const auto saturated = [&](Value v) {
    return is_signed ? clamp_signed(b, v, -0x8000, 0x7fff) : b.op(Op::MinU, v, b.constant(0xffff));
  };
  const Value low = saturated(x);
  return insert_field(b, low, saturated(y), 16, 16);
}

Value halves_to_bytes(Builder& b, Value x) {
  const Value low = clamp_signed(b, b.signed_field(x, 0, 16), 0, 0xff);
  return b.bit_or(low, b.shl(clamp_signed(b, b.sar(x, 16), 0, 0xff), 8));
}

}  // namespace

Value media_result(Operands& operands) {
  Builder& b = operands.b;
  const Value x = operands.integer(0);
  const Value y = operands.integer(1);
  switch (operands.instruction.opcode) {
    case Opcode::v_perm_b32: return permute_bytes(b, x, y, operands.integer(2));
    case Opcode::v_lerp_u8: return average_bytes(b, x, y, operands.integer(2));
    case Opcode::v_cvt_pk_u16_u32: return pack_saturated(b, x, y, false);
    case Opcode::v_cvt_pk_i16_i32: return pack_saturated(b, x, y, true);
    case Opcode::v_sat_pk_u8_i16: return halves_to_bytes(b, x);

    case Opcode::v_sad_u8: return accumulate(operands, sum_of_distances(b, x, y, 8, false));
    case Opcode::v_msad_u8: return accumulate(operands, sum_of_distances(b, x, y, 8, true));
    case Opcode::v_sad_hi_u8:
      return accumulate(operands, b.shl(sum_of_distances(b, x, y, 8, false), 16));
    case Opcode::v_sad_u16: return accumulate(operands, sum_of_distances(b, x, y, 16, false));
    case Opcode::v_sad_u32: return accumulate(operands, distance(b, x, y));
    case Opcode::v_qsad_pk_u16_u8:
    case Opcode::v_mqsad_pk_u16_u8:
    case Opcode::v_mqsad_u32_u8: return sliding_distances(operands, x, y);

    case Opcode::v_dot2_i32_i16:
    case Opcode::v_dot2_u32_u16: return dot_of_halves(operands, x, y);
    case Opcode::v_dot4c_i32_i8:
    case Opcode::v_dot4_i32_i8:
    case Opcode::v_dot4_u32_u8: return dot_of_fields(operands, x, y, 8);
    case Opcode::v_dot8_i32_i4:
    case Opcode::v_dot8_u32_u4: return dot_of_fields(operands, x, y, 4);
    default: return {};
  }
}

}  // namespace relane::lift
