// Vector integer operations. A 16-bit one is worked out on extended operands, in 32 bits.
#include "lift/alu/alu.hpp"
#include "lift/alu/bits.hpp"

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Opcode;

namespace {

class IntegerUnit {
 public:
  explicit IntegerUnit(Operands& operands) : operands_(operands), b_(operands.b) {}

  Value result();

 private:
  bool is_signed() const { return isa::is_signed(operands_.instruction.dst.type); }
  bool is_narrow() const { return Operands::is_narrow(operands_.instruction.dst.type); }
  Value source(u32 i) { return operands_.integer(i); }
  Value carry_in() {
    return operands_.instruction.src[2].present() ? operands_.condition(2) : Value{};
  }

  Value add(Value x, Value y);
  Value subtract(Value x, Value y);
  bool needs_carry() const {
    return operands_.saturates() || operands_.context.needs_carry(operands_.instruction);
  }
  Value add_carrying(Value x, Value y) {
    return carried(lift::add_carrying(b_, x, y, carry_in()), ~0U);
  }
  Value subtract_borrowing(Value x, Value y) {
    return carried(lift::subtract_borrowing(b_, x, y, carry_in()), 0);
  }
  Value carried(const Carried& result, u32 saturated);
  Value saturate_narrow(Value x) {
    return is_signed() ? clamp_signed(b_, x, -0x8000, 0x7fff) : clamp_signed(b_, x, 0, 0xffff);
  }
  Value saturate_overflow(Value result, Value overflows) {
    return b_.select(overflows, b_.bit_xor(b_.sar(result, 31), 0x8000'0000), result);
  }

  Value low24(Value x) { return is_signed() ? b_.signed_field(x, 0, 24) : b_.field(x, 0, 24); }
  Value wide_product(Value x, Value y) {
    const Value wide_x = widen(b_, x, is_signed());
    return b_.mul(wide_x, widen(b_, y, is_signed()));
  }
  Value multiply_add(Value x, Value y, Value z);
  Value multiply_add_wide(Value x, Value y, Value z);
  Value multiply_high(Value x, Value y) {
    return b_.op(is_signed() ? Op::MulHighS : Op::MulHighU, x, y);
  }

  Value min(Value x, Value y) { return b_.op(is_signed() ? Op::MinS : Op::MinU, x, y); }
  Value max(Value x, Value y) { return b_.op(is_signed() ? Op::MaxS : Op::MaxU, x, y); }
  Value median(Value x, Value y, Value z) {
    // Constant bounds fold, which leaves a clamp.
    if (b_[x].op == Op::Const) std::swap(x, b_[y].op == Op::Const ? z : y);
    const Value low = min(y, z);
    return min(max(x, low), max(y, z));
  }

  Value shift(Op op, Value x, Value count) {
    return b_.op(op, x, is_narrow() ? b_.bit_and(count, 15) : count);
  }
  Value funnel_right(Value high, Value low, Value count);
  Value merge_bits(Value mask, Value where_set, Value elsewhere);

  Operands& operands_;
  Builder& b_;
};

Value IntegerUnit::add(Value x, Value y) {
  const Value sum = b_.add(x, y);
  if (!operands_.saturates()) return sum;
  if (is_narrow()) return saturate_narrow(sum);
  if (is_signed()) return saturate_overflow(sum, sum_overflows(b_, x, y, sum));
  return b_.add(min(x, b_.bit_not(y)), y);
}

Value IntegerUnit::subtract(Value x, Value y) {
  const Value difference = b_.sub(x, y);
  if (!operands_.saturates()) return difference;
  if (is_narrow()) return saturate_narrow(difference);
  if (is_signed()) return saturate_overflow(difference, difference_overflows(b_, x, y, difference));
  return b_.sub(max(x, y), y);
}

Value IntegerUnit::carried(const Carried& result, u32 saturated) {
  operands_.carry_out = result.carry;
  if (!operands_.saturates()) return result.value;
  return b_.select(result.carry, b_.constant(saturated), result.value);
}

/// For factors of at most 24 bits. `z` may be absent.
Value IntegerUnit::multiply_add(Value x, Value y, Value z) {
  if (operands_.saturates() && !is_narrow()) {
    const Value product = wide_product(x, y);
    return saturate_wide(b_, z ? b_.add(product, widen(b_, z, is_signed())) : product, is_signed());
  }
  const Value product = b_.mul(x, y);
  const Value sum = z ? b_.add(product, z) : product;
  if (!operands_.saturates()) return sum;
  return is_signed() ? saturate_narrow(sum) : min(sum, b_.constant(0xffff));
}

/// The carry is bit 64 of the true result, so for signed numbers it is the true sign.
Value IntegerUnit::multiply_add_wide(Value x, Value y, Value z) {
  const Value product = wide_product(x, y);
  const Value sum = b_.add(product, z);
  if (!operands_.instruction.sdst.is_sgpr() && !operands_.saturates()) return sum;

  const Value carry = b_.below(sum, z);
  if (!is_signed()) {
    operands_.carry_out = carry;
    return operands_.saturates() ? b_.select(carry, b_.constant64(~u64{0}), sum) : sum;
  }
  const Value zero = b_.constant64(0);
  const Value signs_differ = b_.op(Op::LtS, b_.bit_xor(product, z), zero);
  const Value negative = operands_.carry_out = b_.bit_xor(carry, signs_differ);
  if (!operands_.saturates()) return sum;
  constexpr u64 kLargest = ~u64{0} >> 1;
  const Value limit = b_.select(negative, b_.constant64(~kLargest), b_.constant64(kLargest));
  return b_.select(b_.bit_xor(negative, b_.op(Op::LtS, sum, zero)), limit, sum);
}

Value IntegerUnit::funnel_right(Value high, Value low, Value count) {
  const Value from_low = b_.op(Op::ShrU, low, count);
  if (const auto known = b_.function().constant(count)) {
    return *known % 32 == 0 ? low : b_.bit_or(from_low, b_.shl(high, 32 - *known % 32));
  }
  const Value doubled = b_.shl(high, 1);
  return b_.bit_or(from_low, b_.op(Op::Shl, doubled, b_.bit_not(count)));
}

Value IntegerUnit::merge_bits(Value mask, Value where_set, Value elsewhere) {
  const Value chosen = b_.bit_and(where_set, mask);
  return b_.bit_or(chosen, b_.bit_and(elsewhere, b_.bit_not(mask)));
}

Value IntegerUnit::result() {
  const isa::Instruction& instruction = operands_.instruction;
  const auto [x, y] = operands_.first_two_integers();
  switch (instruction.opcode) {
    case Opcode::v_mov_b32: return x;
    case Opcode::v_cndmask_b32: return b_.select(operands_.condition(2), y, x);
    case Opcode::v_swap_b32: operands_.context.write(instruction.src[0], y); return x;

    case Opcode::v_add_nc_u32:
    case Opcode::v_add_nc_i32:
    case Opcode::v_add_nc_u16:
    case Opcode::v_add_nc_i16:
    case Opcode::v_pk_add_u16:
    case Opcode::v_pk_add_i16: return add(x, y);
    case Opcode::v_sub_nc_u32:
    case Opcode::v_sub_nc_i32:
    case Opcode::v_sub_nc_u16:
    case Opcode::v_sub_nc_i16:
    case Opcode::v_pk_sub_u16:
    case Opcode::v_pk_sub_i16: return subtract(x, y);
    case Opcode::v_subrev_nc_u32: return subtract(y, x);
    case Opcode::v_add_co_u32: return needs_carry() ? add_carrying(x, y) : b_.add(x, y);
    case Opcode::v_add_co_ci_u32: return add_carrying(x, y);
    case Opcode::v_sub_co_u32: return needs_carry() ? subtract_borrowing(x, y) : b_.sub(x, y);
    case Opcode::v_sub_co_ci_u32: return subtract_borrowing(x, y);
    case Opcode::v_subrev_co_u32: return needs_carry() ? subtract_borrowing(y, x) : b_.sub(y, x);
    case Opcode::v_subrev_co_ci_u32: return subtract_borrowing(y, x);

    case Opcode::v_mul_lo_u32:
    case Opcode::v_mul_lo_i32:
    case Opcode::v_mul_lo_u16:
    case Opcode::v_pk_mul_lo_u16: return b_.mul(x, y);
    case Opcode::v_mul_hi_u32:
    case Opcode::v_mul_hi_i32: return multiply_high(x, y);
    case Opcode::v_mul_hi_u32_u24:
    case Opcode::v_mul_hi_i32_i24: return multiply_high(low24(x), low24(y));
    case Opcode::v_mul_u32_u24:
    case Opcode::v_mul_i32_i24:
    case Opcode::v_mad_u32_u24:
    case Opcode::v_mad_i32_i24: return multiply_add(low24(x), low24(y), source(2));
    case Opcode::v_mad_u16:
    case Opcode::v_mad_i16:
    case Opcode::v_pk_mad_u16:
    case Opcode::v_pk_mad_i16:
    case Opcode::v_mad_u32_u16:
    case Opcode::v_mad_i32_i16: return multiply_add(x, y, source(2));
    case Opcode::v_mad_u64_u32:
    case Opcode::v_mad_i64_i32: return multiply_add_wide(x, y, source(2));

    case Opcode::v_min_u32:
    case Opcode::v_min_i32:
    case Opcode::v_min_u16:
    case Opcode::v_min_i16:
    case Opcode::v_pk_min_u16:
    case Opcode::v_pk_min_i16: return min(x, y);
    case Opcode::v_max_u32:
    case Opcode::v_max_i32:
    case Opcode::v_max_u16:
    case Opcode::v_max_i16:
    case Opcode::v_pk_max_u16:
    case Opcode::v_pk_max_i16: return max(x, y);
    case Opcode::v_min3_u32:
    case Opcode::v_min3_i32:
    case Opcode::v_min3_u16:
    case Opcode::v_min3_i16: return min(min(x, y), source(2));
    case Opcode::v_max3_u32:
    case Opcode::v_max3_i32:
    case Opcode::v_max3_u16:
    case Opcode::v_max3_i16: return max(max(x, y), source(2));
    case Opcode::v_med3_u32:
    case Opcode::v_med3_i32:
    case Opcode::v_med3_u16:
    case Opcode::v_med3_i16: return median(x, y, source(2));

    case Opcode::v_and_b32: return b_.bit_and(x, y);
    case Opcode::v_or_b32: return b_.bit_or(x, y);
    case Opcode::v_xor_b32: return b_.bit_xor(x, y);
    case Opcode::v_xnor_b32: return b_.bit_not(b_.bit_xor(x, y));
    case Opcode::v_not_b32: return b_.bit_not(x);
    case Opcode::v_lshl_b32:
    case Opcode::v_lshl_b64: return shift(Op::Shl, x, y);
    case Opcode::v_lshr_b32:
    case Opcode::v_lshr_b64: return shift(Op::ShrU, x, y);
    case Opcode::v_ashr_i32:
    case Opcode::v_ashr_i64: return shift(Op::ShrS, x, y);
    case Opcode::v_lshlrev_b16:
    case Opcode::v_lshlrev_b32:
    case Opcode::v_lshlrev_b64:
    case Opcode::v_pk_lshlrev_b16: return shift(Op::Shl, y, x);
    case Opcode::v_lshrrev_b16:
    case Opcode::v_lshrrev_b32:
    case Opcode::v_lshrrev_b64:
    case Opcode::v_pk_lshrrev_b16: return shift(Op::ShrU, y, x);
    case Opcode::v_ashrrev_i16:
    case Opcode::v_ashrrev_i32:
    case Opcode::v_ashrrev_i64:
    case Opcode::v_pk_ashrrev_i16: return shift(Op::ShrS, y, x);

    case Opcode::v_add3_u32: return b_.add(b_.add(x, y), source(2));
    case Opcode::v_or3_b32: return b_.bit_or(b_.bit_or(x, y), source(2));
    case Opcode::v_xor3_b32: return b_.bit_xor(b_.bit_xor(x, y), source(2));
    case Opcode::v_and_or_b32: return b_.bit_or(b_.bit_and(x, y), source(2));
    case Opcode::v_xad_u32: return b_.add(b_.bit_xor(x, y), source(2));
    case Opcode::v_lshl_or_b32: return b_.bit_or(shift(Op::Shl, x, y), source(2));
    case Opcode::v_lshl_add_u32: return b_.add(shift(Op::Shl, x, y), source(2));
    case Opcode::v_add_lshl_u32: return shift(Op::Shl, b_.add(x, y), source(2));

    case Opcode::v_bfe_u32:
    case Opcode::v_bfe_i32: return extract_field(b_, x, y, b_.bit_and(source(2), 31), is_signed());
    case Opcode::v_bfi_b32: return merge_bits(x, y, source(2));
    case Opcode::v_bfm_b32: return field_mask(b_, b_.constant(1), x, y);
    case Opcode::v_alignbit_b32: return funnel_right(x, y, source(2));
    case Opcode::v_alignbyte_b32: return funnel_right(x, y, b_.shl(source(2), 3));
    case Opcode::v_bfrev_b32: return b_.op(Op::BitReverse, x);
    case Opcode::v_bcnt_u32_b32: return b_.add(count_ones(b_, x), y);
    case Opcode::v_ffbl_b32: return trailing_zeros(b_, x);
    case Opcode::v_ffbh_u32: return leading_zeros(b_, x);
    case Opcode::v_ffbh_i32: return leading_sign_bits(b_, x);
    default: return {};
  }
}

}  // namespace

Value integer_result(Operands& operands) { return IntegerUnit(operands).result(); }

}  // namespace relane::lift
