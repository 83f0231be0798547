// Scalar arithmetic. Moves, selects and bitwise logic carry masks, and are not here.
#include "lift/alu/alu.hpp"
#include "lift/alu/bits.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

/// Without `scc`, an opcode that writes SCC says whether `value` is nonzero.
struct ScalarResult {
  Value value;
  Value scc;
};

Value one_of_type(Builder& b, isa::Type type) {
  return isa::is_64_bit(type) ? b.constant64(1) : b.constant(1);
}

Value signed_magnitude(Builder& b, Value x) { return b.op(Op::MaxS, x, b.sub(b.constant(0), x)); }

ScalarResult shift_and_add(Builder& b, Value x, u32 count, Value y) {
  const Carried sum = add_carrying(b, b.shl(x, count), y);
  return {sum.value, b.bit_or(sum.carry, b.ne(b.shr(x, 32 - count), 0))};
}

/// Each of the low 16 bits, twice.
Value doubled_bits(Builder& b, Value x) {
  constexpr std::array<u32, 4> kKept{0x00ff'00ff, 0x0f0f'0f0f, 0x3333'3333, 0x5555'5555};
  u32 distance = 8;
  for (const u32 kept : kKept) {
    x = b.bit_and(b.bit_or(x, b.shl(x, distance)), kept);
    distance /= 2;
  }
  return b.mul(x, 3);
}

Value bit_is_set(Builder& b, Value x, Value index) {
  const Value shifted = b.op(Op::ShrU, x, index);
  return b.ne(b.bit_and(b.type_of(x) == ir::kB64 ? b.low(shifted) : shifted, 1), 0);
}

Value join_low_halves(Builder& b, Value low, Value high) {
  const Value half = b.constant(16);
  return b.op(Op::Insert, low, high, half, half);
}

ScalarResult scalar_arithmetic(Context& context, Opcode opcode, Value x, Value y) {
  Builder& b = context.b;
  const auto carried = [](const Carried& result) {
    return ScalarResult{result.value, result.carry};
  };
  switch (opcode) {
    case Opcode::s_add_u32: return carried(add_carrying(b, x, y));
    case Opcode::s_addc_u32: return carried(add_carrying(b, x, y, context.scc()));
    case Opcode::s_sub_u32: return carried(subtract_borrowing(b, x, y));
    case Opcode::s_subb_u32: return carried(subtract_borrowing(b, x, y, context.scc()));
    case Opcode::s_add_i32:
    case Opcode::s_addk_i32: {
      const Value sum = b.add(x, y);
      return {sum, sum_overflows(b, x, y, sum)};
    }
    case Opcode::s_sub_i32: {
      const Value difference = b.sub(x, y);
      return {difference, difference_overflows(b, x, y, difference)};
    }
    case Opcode::s_lshl1_add_u32: return shift_and_add(b, x, 1, y);
    case Opcode::s_lshl2_add_u32: return shift_and_add(b, x, 2, y);
    case Opcode::s_lshl3_add_u32: return shift_and_add(b, x, 3, y);
    case Opcode::s_lshl4_add_u32: return shift_and_add(b, x, 4, y);
    case Opcode::s_mul_i32:
    case Opcode::s_mulk_i32: return {b.mul(x, y)};
    case Opcode::s_mul_hi_u32: return {b.op(Op::MulHighU, x, y)};
    case Opcode::s_mul_hi_i32: return {b.op(Op::MulHighS, x, y)};
    case Opcode::s_min_i32: return {b.op(Op::MinS, x, y), b.op(Op::LtS, x, y)};
    case Opcode::s_min_u32: return {b.op(Op::MinU, x, y), b.op(Op::LtU, x, y)};
    case Opcode::s_max_i32: return {b.op(Op::MaxS, x, y), b.op(Op::LtS, y, x)};
    case Opcode::s_max_u32: return {b.op(Op::MaxU, x, y), b.op(Op::LtU, y, x)};
    case Opcode::s_abs_i32: return {signed_magnitude(b, x)};
    case Opcode::s_absdiff_i32: return {signed_magnitude(b, b.sub(x, y))};
    default: return {};
  }
}

ScalarResult scalar_bits(Builder& b, const isa::Instruction& instruction, Value x, Value y) {
  const isa::Type type = instruction.info().dst;
  switch (instruction.opcode) {
    case Opcode::s_movk_i32: return {x};
    case Opcode::s_lshl_b32:
    case Opcode::s_lshl_b64: return {b.op(Op::Shl, x, y)};
    case Opcode::s_lshr_b32:
    case Opcode::s_lshr_b64: return {b.op(Op::ShrU, x, y)};
    case Opcode::s_ashr_i32:
    case Opcode::s_ashr_i64: return {b.op(Op::ShrS, x, y)};
    case Opcode::s_bfm_b32:
    case Opcode::s_bfm_b64: return {field_mask(b, one_of_type(b, type), x, y)};
    case Opcode::s_bfe_u32:
    case Opcode::s_bfe_i32:
    case Opcode::s_bfe_u64:
    case Opcode::s_bfe_i64:
      return {extract_field(b, x, y, b.field(y, 16, 7), isa::is_signed(type))};
    case Opcode::s_sext_i32_i8: return {b.signed_field(x, 0, 8)};
    case Opcode::s_sext_i32_i16: return {b.signed_field(x, 0, 16)};
    case Opcode::s_pack_ll_b32_b16: return {join_low_halves(b, x, y)};
    case Opcode::s_pack_lh_b32_b16: return {join_low_halves(b, x, b.shr(y, 16))};
    case Opcode::s_pack_hh_b32_b16: x = b.shr(x, 16); return {join_low_halves(b, x, b.shr(y, 16))};

    case Opcode::s_brev_b32: return {b.op(Op::BitReverse, x)};
    case Opcode::s_brev_b64: {
      const Value low = b.op(Op::BitReverse, b.high(x));
      return {b.pack(low, b.op(Op::BitReverse, b.low(x)))};
    }
    case Opcode::s_bitreplicate_b64_b32: {
      const Value low = doubled_bits(b, b.bit_and(x, 0xffff));
      return {b.pack(low, doubled_bits(b, b.shr(x, 16)))};
    }
    case Opcode::s_bcnt0_i32_b32:
    case Opcode::s_bcnt0_i32_b64: return {count_ones(b, b.bit_not(x))};
    case Opcode::s_bcnt1_i32_b32:
    case Opcode::s_bcnt1_i32_b64: return {count_ones(b, x)};
    case Opcode::s_ff0_i32_b32:
    case Opcode::s_ff0_i32_b64: return {trailing_zeros(b, b.bit_not(x))};
    case Opcode::s_ff1_i32_b32:
    case Opcode::s_ff1_i32_b64: return {trailing_zeros(b, x)};
    case Opcode::s_flbit_i32_b32:
    case Opcode::s_flbit_i32_b64: return {leading_zeros(b, x)};
    case Opcode::s_flbit_i32:
    case Opcode::s_flbit_i32_i64: return {leading_sign_bits(b, x)};

    case Opcode::s_bitset0_b32:
    case Opcode::s_bitset0_b64:
      return {b.bit_and(y, b.bit_not(b.op(Op::Shl, one_of_type(b, type), x)))};
    case Opcode::s_bitset1_b32:
    case Opcode::s_bitset1_b64: return {b.bit_or(y, b.op(Op::Shl, one_of_type(b, type), x))};
    case Opcode::s_bitcmp0_b32:
    case Opcode::s_bitcmp0_b64: return {.scc = b.bit_not(bit_is_set(b, x, y))};
    case Opcode::s_bitcmp1_b32:
    case Opcode::s_bitcmp1_b64: return {.scc = bit_is_set(b, x, y)};
    default: return {};
  }
}

}  // namespace

void lift_scalar_alu(Context& context, const isa::Instruction& instruction) {
  Operands operands(context, instruction);
  const Value x = operands.integer(0);
  const Value y = operands.integer(1);
  ScalarResult result = scalar_arithmetic(context, instruction.opcode, x, y);
  if (!result.value) result = scalar_bits(context.b, instruction, x, y);
  if (!result.value && !result.scc) return context.refuse("this operation is not translated");

  if (result.value) operands.write(result.value);
  if (result.scc) {
    context.set_scc(result.scc);
  } else if (instruction.info().has(isa::kWritesScc)) {
    context.set_scc_nonzero(result.value);
  }
}

}  // namespace relane::lift
