#include <bit>

#include "ir/fold/fold.hpp"
#include "ir/known_bits/possible_bits.hpp"

namespace relane::ir {
namespace {

Value fold_constants(Builder& b, const Inst& inst) {
  std::array<u32, 4> bits{};
  for (u32 i = 0; i < bits.size() && inst.args[i]; ++i) {
    if (b[inst.args[i]].op != Op::Const) return {};
    bits[i] = b[inst.args[i]].imm;
  }
  const auto result = evaluate(inst.op, bits);
  if (!result) return {};
  return inst.type == kBool ? Builder::boolean(*result != 0) : b.constant(*result);
}

/// (x op k1) op k2 is x op (k1 op k2).
Value merge_constants(Builder& b, Op op, Value x, Value constant) {
  const Inst inner = b[x];
  if (inner.op != op || b[inner.args[1]].op != Op::Const) return {};
  return b.op(op, inner.args[0], b.op(op, inner.args[1], constant));
}

Value fold_mask(Builder& b, Value x, Value constant) {
  const u32 mask = b[constant].imm;
  const u32 possible = possible_bits(b.function(), x);
  if ((possible & ~mask) == 0) return x;
  if ((possible & mask) == 0) return b.constant(0);
  const Value source = source_of_bits(b.function(), x, mask);
  return source != x ? b.bit_and(source, constant) : merge_constants(b, Op::And, x, constant);
}

Value fold_shift(Builder& b, Op op, Value x, u32 count) {
  if (count > 31) return b.op(op, x, b.constant(count % 32));
  if (count == 0) return x;
  const Inst inner = b[x];
  const u32 inner_count = b.function().constant(inner.args[1]).value_or(32);
  if (inner.op == op && inner_count < 32 - count) {
    return b.op(op, inner.args[0], b.constant(inner_count + count));
  }
  if (op == Op::ShrU && inner.op == Op::Insert) {
    const FieldSource source = source_of_field(b.function(), x, count, 32 - count);
    if (source.value != x) return b.field(source.value, source.first, 32 - count);
  }
  if (op == Op::Shl && inner.op == Op::And) {
    const Value source = source_of_bits(b.function(), x, ~0U >> count);
    if (source != x) return b.shl(source, count);
  }
  return {};
}

Value fold_extract(Builder& b, const Inst& inst, u32 first) {
  const auto count = b.function().constant(inst.args[2]);
  if (!count || first > 31 || *count > 32 - first) return {};
  if (*count == 0) return b.constant(0);
  const bool is_signed = inst.op == Op::ExtractS;
  const FieldSource source = source_of_field(b.function(), inst.args[0], first, *count);
  if (source.first + *count == 32) {
    return b.op(is_signed ? Op::ShrS : Op::ShrU, source.value, b.constant(source.first));
  }
  if (source.first == 0) {
    if (!is_signed) return b.bit_and(source.value, low_mask(*count));
    if (fits_signed(b.function(), source.value, *count)) return source.value;
  }
  if (source.value == inst.args[0]) return {};
  return b.op(inst.op, source.value, b.constant(source.first), inst.args[2]);
}

Value fold_insert(Builder& b, const Inst& inst) {
  const auto first = b.function().constant(inst.args[2]);
  const auto count = b.function().constant(inst.args[3]);
  if (!first || !count || *first > 31 || *count > 32 - *first) return {};
  const u32 mask = low_mask(*count);
  const Value base = source_of_bits(b.function(), inst.args[0], ~(mask << *first));
  const Value field = source_of_bits(b.function(), inst.args[1], mask);
  if (b[base].op == Op::Undef || (possible_bits(b.function(), base) & ~(mask << *first)) == 0) {
    return b.shl(b.bit_and(field, mask), *first);
  }
  if (const FieldSource source = source_of_field(b.function(), field, 0, *count);
      source.value == base && source.first == *first) {
    return base;
  }
  if (base == inst.args[0] && field == inst.args[1]) return {};
  return b.op(Op::Insert, base, field, inst.args[2], inst.args[3]);
}

/// A condition that went through a number comes back as itself.
Value fold_equality(Builder& b, Op op, Value x, Value constant) {
  const Inst inner = b[x];
  if (inner.op == Op::Select && b[inner.args[1]].op == Op::Const &&
      b[inner.args[2]].op == Op::Const) {
    const Value if_true = b.op(op, inner.args[1], constant);
    return b.select(inner.args[0], if_true, b.op(op, inner.args[2], constant));
  }
  if (inner.op == Op::Ballot && inner.imm == 0 && b[constant].imm == 0 &&
      b.header().wave_size <= 32) {
    const Value any = b.op(Op::Any, inner.args[0]);
    return op == Op::Ne ? any : b.bit_not(any);
  }
  return {};
}

/// A thread's index, from its wave's number and its lane's: (x >> n << n) + (x & (2^n - 1)) is x.
Value rejoin_fields(const Function& function, const Inst& high, const Inst& low) {
  if (high.op != Op::Shl || low.op != Op::And) return {};
  const Inst& shifted = function[high.args[0]];
  const u32 count = function.constant(high.args[1]).value_or(32);
  const bool rejoins = count < 32 && shifted.op == Op::ShrU && shifted.args[1] == high.args[1] &&
                       shifted.args[0] == low.args[0] &&
                       function.is_constant(low.args[1], low_mask(count));
  return rejoins ? low.args[0] : Value{};
}

Value fold_equal_operands(Builder& b, Op op, Value x) {
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::MinU:
    case Op::MaxU:
    case Op::MinS:
    case Op::MaxS: return x;
    case Op::Xor:
    case Op::Sub: return b.constant(0);
    case Op::Eq:
    case Op::LeU:
    case Op::LeS: return Builder::kTrue;
    case Op::Ne:
    case Op::LtU:
    case Op::LtS: return Builder::kFalse;
    default: return {};
  }
}

}  // namespace

Value fold_with_constant(Builder& b, const Inst& inst) {
  const Op op = inst.op;
  const Value x = inst.args[0];
  const Value constant = inst.args[1];
  const u32 bits = b[constant].imm;
  switch (op) {
    case Op::And: return fold_mask(b, x, constant);
    case Op::Or:
      if (bits == ~0U) return constant;
      return bits == 0 ? x : merge_constants(b, op, x, constant);
    case Op::Xor:
      if (bits == ~0U) return b.bit_not(x);
      [[fallthrough]];
    case Op::Add: return bits == 0 ? x : merge_constants(b, op, x, constant);
    case Op::Sub: return b.add(x, 0 - bits);
    case Op::Mul:
      if (bits == 0) return constant;
      return std::has_single_bit(bits) ? b.shl(x, static_cast<u32>(std::countr_zero(bits)))
                                       : Value{};
    case Op::MulHighU:
    case Op::MulHighS: return bits == 0 ? constant : Value{};
    case Op::DivU:
      return std::has_single_bit(bits) ? b.shr(x, static_cast<u32>(std::countr_zero(bits)))
                                       : Value{};
    case Op::RemU: return std::has_single_bit(bits) ? b.bit_and(x, bits - 1) : Value{};
    case Op::Shl:
    case Op::ShrU:
    case Op::ShrS: return fold_shift(b, op, x, bits);
    case Op::ExtractU:
    case Op::ExtractS: return fold_extract(b, inst, bits);
    case Op::Insert: return fold_insert(b, inst);
    case Op::Carry: return bits == 0 ? Builder::kFalse : Value{};
    case Op::Eq:
    case Op::Ne: return fold_equality(b, op, x, constant);
    case Op::LtU:
      if (bits == 0) return Builder::kFalse;
      return possible_bits(b.function(), x, 2) < bits ? Builder::kTrue : Value{};
    case Op::MinU: return possible_bits(b.function(), x, 2) <= bits ? x : Value{};
    case Op::MaxU: return bits == 0 ? x : Value{};
    default: return {};
  }
}

Value fold_variables(Builder& b, const Inst& inst) {
  const Value x = inst.args[0];
  const Value y = inst.args[1];
  if (x == y) return fold_equal_operands(b, inst.op, x);
  // Three of these swap two registers. The older operand comes first.
  if (inst.op == Op::Xor && b[y].op == Op::Xor) {
    if (b[y].args[0] == x) return b[y].args[1];
    if (b[y].args[1] == x) return b[y].args[0];
  }
  if ((inst.op == Op::Add || inst.op == Op::Or) && b[x].op != b[y].op) {
    const bool is_low_first = b[x].op == Op::And;
    return rejoin_fields(b.function(), b[is_low_first ? y : x], b[is_low_first ? x : y]);
  }
  if (!has(inst.op, kShift)) return {};
  const Value count = source_of_bits(b.function(), y, 31);
  return count != y ? b.op(inst.op, x, count) : Value{};
}

Value fold_integer(Builder& b, const Inst& inst) {
  const Value x = inst.args[0];
  if (b[x].op == Op::Const) {
    if (const Value folded = fold_constants(b, inst)) return folded;
  }
  if (b[inst.args[1]].op == Op::Const) return fold_with_constant(b, inst);
  switch (inst.op) {
    case Op::Not: return b[x].op == Op::Not ? b[x].args[0] : Value{};
    case Op::Insert: return fold_insert(b, inst);
    default: return fold_variables(b, inst);
  }
}

}  // namespace relane::ir
