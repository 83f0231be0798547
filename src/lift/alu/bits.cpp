#include "lift/alu/bits.hpp"
#include "ir/known_bits/possible_bits.hpp"

#include <utility>

namespace relane::lift {

using ir::Builder;
using ir::Op;
using ir::Value;

namespace {

bool is_b64(const Builder& b, Value x) { return b.type_of(x) == ir::kB64; }

Value zero_or_one(Builder& b, Value bit) {
  const Value one = b.constant(1);
  return b.select(bit, one, b.constant(0));
}

/// A position counted from the other end of a dword; -1 stays -1.
Value from_the_top(Builder& b, Value position) {
  return b.bit_or(b.bit_xor(position, 31), b.sar(position, 31));
}

/// The first find in two halves: -1 is the largest number, and stays itself.
Value first_find(Builder& b, Value in_first, Value in_second) {
  return b.op(Op::MinU, in_first, b.bit_or(in_second, 32));
}

/// How likely `low` and `high` are the two halves of one number.
u32 affinity(Builder& b, Value low, Value high) {
  const ir::Inst upper = b[high];
  if (upper.op == Op::High) return b.low(upper.args[0]) == low ? 3 : 0;
  if (upper.op == Op::ShrS && upper.args[0] == low) return 3;
  if (upper.op != b[low].op) return 0;
  const bool neighbours = upper.args[0] == b[low].args[0] && upper.imm == b[low].imm + 1;
  return neighbours ? 3 : 1;
}

Value high_half_of_sum(Builder& b, const ir::Inst& carry, Value x, Value y) {
  Value x_low = carry.args[0];
  Value y_low = carry.args[1];
  // Either pairing gives the sum, but only one shows a pointer and an offset for what they are.
  if (affinity(b, x_low, y) + affinity(b, y_low, x) >
      affinity(b, x_low, x) + affinity(b, y_low, y)) {
    std::swap(x_low, y_low);
  }
  const Value wide_x = b.pack(x_low, x);
  return b.high(b.add(wide_x, b.pack(y_low, y)));
}

/// A borrow is a compare like any other, except that its subtraction comes just before it.
bool is_borrow(const Builder& b, Value condition) {
  const ir::Inst& compare = b[condition];
  const ir::Inst& before = b[Value{condition.id - 1}];
  return compare.op == Op::LtU && before.op == Op::Sub && before.args == compare.args &&
         before.type == ir::kB32;
}

}  // namespace

Value compare_integers(Builder& b, isa::Condition condition, bool is_signed, Value x, Value y) {
  const Op less = is_signed ? Op::LtS : Op::LtU;
  const Op at_most = is_signed ? Op::LeS : Op::LeU;
  switch (condition) {
    case isa::Condition::False: return Builder::kFalse;
    case isa::Condition::Lt: return b.op(less, x, y);
    case isa::Condition::Eq: return b.eq(x, y);
    case isa::Condition::Le: return b.op(at_most, x, y);
    case isa::Condition::Gt: return b.op(less, y, x);
    case isa::Condition::Lg: return b.ne(x, y);
    case isa::Condition::Ge: return b.op(at_most, y, x);
    default: return Builder::kTrue;
  }
}

Value count_ones(Builder& b, Value x) {
  if (!is_b64(b, x)) return b.op(Op::BitCount, x);
  const Value low = count_ones(b, b.low(x));
  return b.add(low, count_ones(b, b.high(x)));
}

Value trailing_zeros(Builder& b, Value x) {
  if (!is_b64(b, x)) return b.op(Op::FindLsb, x);
  const Value low = trailing_zeros(b, b.low(x));
  return first_find(b, low, trailing_zeros(b, b.high(x)));
}

Value leading_zeros(Builder& b, Value x) {
  if (!is_b64(b, x)) return from_the_top(b, b.op(Op::FindMsbU, x));
  const Value high = leading_zeros(b, b.high(x));
  return first_find(b, high, leading_zeros(b, b.low(x)));
}

Value leading_sign_bits(Builder& b, Value x) {
  if (!is_b64(b, x)) return from_the_top(b, b.op(Op::FindMsbS, x));
  const Value sign = b.sar(b.high(x), 31);
  const Value low = b.bit_xor(b.low(x), sign);
  return leading_zeros(b, b.pack(low, b.bit_xor(b.high(x), sign)));
}

Value extract_field(Builder& b, Value x, Value first, Value count, bool is_signed) {
  const u32 width = is_b64(b, x) ? 64 : 32;
  first = b.bit_and(first, width - 1);
  const Value room = b.sub(b.constant(width), first);
  // Mesa 22 drops an unsigned minimum here, and then takes the count modulo 32.
  const bool misleads = width == 32 && !b.function().constant(first) &&
                        ir::possible_bits(b.function(), count) >= width;
  count = b.op(misleads ? Op::MinS : Op::MinU, count, room);
  if (width == 32) return b.op(is_signed ? Op::ExtractS : Op::ExtractU, x, first, count);

  const Value at_top = b.op(Op::Shl, x, b.sub(room, count));
  const Value field = b.op(is_signed ? Op::ShrS : Op::ShrU, at_top, b.sub(b.constant(64), count));
  const Value empty = b.eq(count, 0);
  return b.select(empty, b.constant64(0), field);
}

Value field_mask(Builder& b, Value one, Value count, Value first) {
  return b.op(Op::Shl, b.sub(b.op(Op::Shl, one, count), one), first);
}

Value widen(Builder& b, Value x, bool is_signed) {
  return b.pack(x, is_signed ? b.sar(x, 31) : b.constant(0));
}

Value clamp_signed(Builder& b, Value x, i32 low, i32 high) {
  const Value raised = b.op(Op::MaxS, x, b.constant(static_cast<u32>(low)));
  return b.op(Op::MinS, raised, b.constant(static_cast<u32>(high)));
}

Value saturate_wide(Builder& b, Value x, bool is_signed) {
  const Value low = b.low(x);
  const Value high = b.high(x);
  const Value fits = b.eq(high, b.high(widen(b, low, is_signed)));
  return b.select(fits, low, is_signed ? b.bit_xor(b.sar(high, 31), 0x7fff'ffff) : b.constant(~0U));
}

Value sum_overflows(Builder& b, Value x, Value y, Value result) {
  const Value fell = b.op(Op::LtS, result, x);
  return b.bit_xor(fell, b.op(Op::LtS, y, b.constant(0)));
}

Value difference_overflows(Builder& b, Value x, Value y, Value result) {
  const Value rose = b.op(Op::LtS, x, result);
  return b.bit_xor(rose, b.op(Op::LtS, y, b.constant(0)));
}

Carried add_carrying(Builder& b, Value x, Value y, Value carry) {
  if (!carry || carry == Builder::kFalse) return {b.add(x, y), b.op(Op::Carry, x, y)};
  const ir::Inst source = b[carry];
  Value sum;
  if (source.op == Op::Carry) {
    sum = high_half_of_sum(b, source, x, y);
  } else {
    const Value partial = b.add(x, y);
    sum = b.add(partial, zero_or_one(b, carry));
  }
  const Value with_carry = b.op(Op::LeU, sum, x);
  return {sum, b.select(carry, with_carry, b.below(sum, x))};
}

Carried subtract_borrowing(Builder& b, Value x, Value y, Value borrow) {
  if (!borrow || borrow == Builder::kFalse) return {b.sub(x, y), b.below(x, y)};
  Value difference;
  if (is_borrow(b, borrow)) {
    const ir::Inst source = b[borrow];
    const Value wide_x = b.pack(source.args[0], x);
    difference = b.high(b.sub(wide_x, b.pack(source.args[1], y)));
  } else {
    const Value partial = b.sub(x, y);
    difference = b.sub(partial, zero_or_one(b, borrow));
  }
  const Value with_borrow = b.op(Op::LeU, x, y);
  return {difference, b.select(borrow, with_borrow, b.below(x, y))};
}

}  // namespace relane::lift
