#include "ir/known_bits/possible_bits.hpp"

#include <bit>

namespace relane::ir {
namespace {

constexpr u32 kAnyBits = ~0U;
/// Keeps the cost of a walk constant, however long a chain the guest builds.
constexpr u32 kLongestWalk = 4;

/// The bits of all numbers up to `largest`.
u32 bits_up_to(u64 largest) {
  return largest > kAnyBits ? kAnyBits : low_mask(static_cast<u32>(std::bit_width(largest)));
}

/// The bits that an Insert replaces, if they are constant.
std::optional<u32> inserted_bits(const Function& function, const Inst& insert) {
  const auto first = function.constant(insert.args[2]);
  const auto count = function.constant(insert.args[3]);
  if (!first || !count || *first > 31 || *count > 32 - *first) return std::nullopt;
  return low_mask(*count) << *first;
}

Value older_source(const Function& function, const Inst& inst, u32 mask) {
  const Value x = inst.args[0];
  const Value y = inst.args[1];
  switch (inst.op) {
    case Op::And: return (function.constant(y).value_or(0) & mask) == mask ? x : Value{};
    case Op::Or:
      if ((possible_bits(function, y, 1) & mask) == 0) return x;
      return (possible_bits(function, x, 1) & mask) == 0 ? y : Value{};
    case Op::ExtractS: {
      const u32 count = function.constant(inst.args[2]).value_or(0);
      return function.is_constant(y, 0) && count < 32 && mask >> count == 0 ? x : Value{};
    }
    case Op::Insert: {
      const auto field = inserted_bits(function, inst);
      if (!field) return {};
      if ((*field & mask) == 0) return x;
      return test_bit(*field, 0) && (*field & mask) == mask ? y : Value{};
    }
    default: return {};
  }
}

}  // namespace

[[gnu::flatten, gnu::noinline]] u32 possible_bits_of_result(const Function& function,
                                                            const Inst& inst, u32 depth) {
  const auto of = [&](u32 i) { return possible_bits(function, inst.args[i], depth - 1); };
  const auto either = [&](u32 one, u32 other) {
    const u32 bits = of(other);
    return bits == kAnyBits ? bits : bits | of(one);
  };
  const Inst& second = function[inst.args[1]];
  switch (inst.op) {
    case Op::And: return of(0) & of(1);
    case Op::Or:
    case Op::Xor: return either(0, 1);
    case Op::Select: return either(1, 2);
    case Op::Shl: return second.op == Op::Const ? of(0) << second.imm % 32 : kAnyBits;
    case Op::ShrU: return second.op == Op::Const ? of(0) >> second.imm % 32 : kAnyBits;
    case Op::Add: {
      const u32 bits = of(1);
      return bits == kAnyBits ? kAnyBits : bits_up_to(u64{of(0)} + bits);
    }
    case Op::Mul: return second.op == Op::Const ? bits_up_to(u64{of(0)} * second.imm) : kAnyBits;
    case Op::MinU: return bits_up_to(of(0)) & bits_up_to(of(1));
    case Op::ExtractU: {
      const u32 width = function.constant(inst.args[2]).value_or(32);
      return width < 32 ? low_mask(width) : kAnyBits;
    }
    case Op::BitCount:
    case Op::LaneId: return kMostLanes - 1;
    case Op::WaveId: return bits_up_to(1023 / 32);
    case Op::LocalId:
    case Op::LocalIndex: return bits_up_to(1023);
    case Op::FloatToHalf:
    case Op::FloatToHalfRtz: return low_mask(16);
    default: return kAnyBits;
  }
}

[[gnu::noinline]] KnownBits known_bits(const Function& function, Value value, u32 lanes,
                                       u32 depth) {
  const Inst& inst = function[value];
  if (inst.op == Op::Const) return {inst.imm, inst.imm};
  if (inst.op == Op::LaneId) return {0, lanes - 1};
  if (depth == 0 || !has(inst.op, kBitwise) || inst.op == Op::Not) {
    return {0, possible_bits(function, value)};
  }
  const KnownBits x = known_bits(function, inst.args[0], lanes, depth - 1);
  const KnownBits y = known_bits(function, inst.args[1], lanes, depth - 1);
  if (inst.op == Op::And) return {x.ones & y.ones, x.possible & y.possible};
  if (inst.op == Op::Or) return {x.ones | y.ones, x.possible | y.possible};
  return {(x.ones & ~y.possible) | (y.ones & ~x.possible),
          (x.possible | y.possible) & ~(x.ones & y.ones)};
}

bool fits_signed(const Function& function, Value value, u32 width) {
  const auto is_small_constant = [&](Value v) {
    const auto bits = function.constant(v);
    return bits && static_cast<u32>(sign_extend(*bits, width)) == *bits;
  };
  const Inst& inst = function[value];
  switch (inst.op) {
    case Op::Const: return is_small_constant(value);
    case Op::ExtractS: return function.constant(inst.args[2]).value_or(32) <= width;
    case Op::ShrS: return 32 - function.constant(inst.args[1]).value_or(0) % 32 <= width;
    case Op::Select:
      if (is_small_constant(inst.args[1]) && is_small_constant(inst.args[2])) return true;
      [[fallthrough]];
    default: return possible_bits(function, value) >> (width - 1) == 0;
  }
}

[[gnu::noinline]] Value source_of_bits(const Function& function, Value value, u32 mask) {
  for (u32 step = 0; step < kLongestWalk; ++step) {
    const Value older = older_source(function, function[value], mask);
    if (!older) break;
    value = older;
  }
  return value;
}

[[gnu::noinline]] FieldSource source_of_field(const Function& function, Value value, u32 first,
                                              u32 count) {
  for (u32 step = 0; step < kLongestWalk; ++step) {
    const u32 mask = low_mask(count) << first;
    value = source_of_bits(function, value, mask);
    const Inst& inst = function[value];
    const u32 shift = function.constant(inst.args[1]).value_or(32);
    if (inst.op == Op::Shl && shift <= first) {
      first -= shift;
      value = inst.args[0];
    } else if (inst.op == Op::ShrU && shift <= 32 - first - count) {
      first += shift;
      value = inst.args[0];
    } else if (inst.op == Op::Insert &&
               (inserted_bits(function, inst).value_or(0) & mask) == mask) {
      first -= function[inst.args[2]].imm;
      value = inst.args[1];
    } else {
      break;
    }
  }
  return {value, first};
}

}  // namespace relane::ir
