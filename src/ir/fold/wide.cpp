// The guest keeps 64-bit numbers in pairs of registers, so most B64 values are taken apart and put
// together again between two operations. These rules let either view be the one that survives.
#include "ir/fold/fold.hpp"

namespace relane::ir {
namespace {

bool low_half_stands_alone(const Function& function, const Inst& inst) {
  if (inst.op == Op::Shl) return function.constant(inst.args[1]).value_or(32) < 32;
  return inst.op == Op::Add || inst.op == Op::Sub || inst.op == Op::Mul;
}

/// Whether at most `depth` such operations lead to `value`, so that narrowing it ends soon.
bool narrows_within(const Function& function, Value value, u32 depth) {
  const Inst& inst = function[value];
  if (inst.type != kB64 || !low_half_stands_alone(function, inst)) return true;
  return depth > 0 && narrows_within(function, inst.args[0], depth - 1) &&
         narrows_within(function, inst.args[1], depth - 1);
}

Value fold_low(Builder& b, Value wide) {
  constexpr u32 kDeepest = 3;
  const Inst inst = b[wide];
  if (!low_half_stands_alone(b.function(), inst) || !narrows_within(b.function(), wide, kDeepest)) {
    return {};
  }
  const Value x = b.low(inst.args[0]);
  return b.op(inst.op, x, inst.op == Op::Shl ? inst.args[1] : b.low(inst.args[1]));
}

bool is_zero_extended(const Function& function, const Inst& inst) {
  return inst.op == Op::Pack && function.is_constant(inst.args[1], 0);
}

Value fold_high(Builder& b, Value wide) {
  const Inst inst = b[wide];
  if (inst.op != Op::Mul) return {};
  const Inst x = b[inst.args[0]];
  const Inst y = b[inst.args[1]];
  if (!is_zero_extended(b.function(), x) || !is_zero_extended(b.function(), y)) return {};
  return b.op(Op::MulHighU, x.args[0], y.args[0]);
}

Value fold_pack(Builder& b, Value low, Value high) {
  if (b[high].op != Op::High) return {};
  const Value wide = b[high].args[0];
  return low_half_stands_alone(b.function(), b[wide]) && b.low(wide) == low ? wide : Value{};
}

Value fold_wide_shift(Builder& b, Op op, Value x, u32 count) {
  if (count == 0) return x;
  if (count < 32) return {};
  const Value rest = b.constant(count - 32);
  const Value zero = b.constant(0);
  if (op == Op::Shl) return b.pack(zero, b.op(op, b.low(x), rest));
  const Value high = b.high(x);
  const Value low = b.op(op, high, rest);
  return b.pack(low, op == Op::ShrS ? b.sar(high, 31) : zero);
}

/// Whether any lane is set in a mask that went through a number.
Value any_lane_of(Builder& b, const Inst& pair) {
  const Inst& low = b[pair.args[0]];
  const Inst& high = b[pair.args[1]];
  const bool is_mask = pair.op == Op::Pack && low.op == Op::Ballot && high.op == Op::Ballot &&
                       low.args[0] == high.args[0] && low.imm != high.imm;
  return is_mask ? b.op(Op::Any, low.args[0]) : Value{};
}

Value fold_with_wide_constant(Builder& b, Op op, Value x, Value constant, u64 bits) {
  const Inst inner = b[x];
  switch (op) {
    case Op::Sub: return b.add(x, b.constant64(0 - bits));
    case Op::Mul: return bits == 0 ? constant : bits == 1 ? x : Value{};
    case Op::Add:
      if (bits == 0) return x;
      for (u32 i = 0; i < 2 && inner.op == Op::Add; ++i) {
        if (const auto earlier = b.function().constant64(inner.args[i])) {
          return b.add(inner.args[1 - i], b.constant64(*earlier + bits));
        }
      }
      return {};
    case Op::Eq:
    case Op::Ne: {
      const Value any = bits == 0 ? any_lane_of(b, inner) : Value{};
      return any && op == Op::Eq ? b.bit_not(any) : any;
    }
    default: return {};
  }
}

Value fold_wide_binary(Builder& b, const Inst& inst) {
  const Op op = inst.op;
  const Value x = inst.args[0];
  const Value y = inst.args[1];
  const bool shifts = op == Op::Shl || op == Op::ShrU || op == Op::ShrS;
  const std::optional<u64> first = b.function().constant64(x);
  const std::optional<u64> second =
      shifts ? std::optional<u64>(b.function().constant(y)) : b.function().constant64(y);
  if (first && second) {
    const auto result = evaluate64(op, *first, *second);
    if (result) return inst.type == kBool ? Builder::boolean(*result != 0) : b.constant64(*result);
  }
  if (shifts) return second ? fold_wide_shift(b, op, x, low_half(*second % 64)) : Value{};
  if (b[x].op == Op::Pack && b[y].op == Op::Pack) {
    const Value x_low = b[x].args[0];
    const Value x_high = b[x].args[1];
    const Value y_low = b[y].args[0];
    const Value y_high = b[y].args[1];
    if (op == Op::And || op == Op::Or || op == Op::Xor) {
      const Value low = b.op(op, x_low, y_low);
      return b.pack(low, b.op(op, x_high, y_high));
    }
    if (inst.type == kBool && x_high == y_high) {
      return b.op(op == Op::LtS ? Op::LtU : op == Op::LeS ? Op::LeU : op, x_low, y_low);
    }
  }
  if (second) return fold_with_wide_constant(b, op, x, y, *second);
  return first && has(op, kCommutes) ? fold_with_wide_constant(b, op, y, x, *first) : Value{};
}

}  // namespace

[[gnu::noinline]] Value fold_wide(Builder& b, const Inst& inst) {
  const Value x = inst.args[0];
  switch (inst.op) {
    case Op::Low: return fold_low(b, x);
    case Op::High: return fold_high(b, x);
    case Op::Pack: return fold_pack(b, x, inst.args[1]);
    case Op::Not: {
      if (b[x].op != Op::Pack) return {};
      const Value low = b.bit_not(b.low(x));
      return b.pack(low, b.bit_not(b.high(x)));
    }
    default: return fold_wide_binary(b, inst);
  }
}

}  // namespace relane::ir
