#include "ir/fold/fold.hpp"

namespace relane::ir {
namespace {

/// The operand of `inst` that is not `known`, if `inst` is an `op` of `known`.
Value partner_of(const Inst& inst, Op op, Value known) {
  if (inst.op != op) return {};
  if (inst.args[0] == known) return inst.args[1];
  return inst.args[1] == known ? inst.args[0] : Value{};
}

bool is_negation(const Builder& b, Value negated, Value x) {
  return b[negated].op == Op::Not && b[negated].args[0] == x;
}

/// Folds `x op other` where `other` mentions `x`. And and Or are each other's mirror image.
Value absorb(Builder& b, Op op, Value x, Value other) {
  const Op dual = op == Op::And ? Op::Or : Op::And;
  const Inst inner = b[other];
  if (partner_of(inner, op, x)) return other;
  if (partner_of(inner, dual, x)) return x;
  if (inner.op != Op::Not) return {};
  if (inner.args[0] == x) return Builder::boolean(op == Op::Or);
  const Value rest = partner_of(b[inner.args[0]], op, x);
  return rest ? b.op(op, x, b.bit_not(rest)) : Value{};
}

/// (m & c) | (m & ~c) is m: the two arms of a branch meet again.
Value rejoin(const Builder& b, const Inst& one, const Inst& other) {
  if (one.op != Op::And) return {};
  for (u32 i = 0; i < 2; ++i) {
    const Value mine = one.args[1 - i];
    const Value theirs = partner_of(other, Op::And, one.args[i]);
    if (theirs && (is_negation(b, mine, theirs) || is_negation(b, theirs, mine))) {
      return one.args[i];
    }
  }
  return {};
}

Value fold_conjunction(Builder& b, Op op, Value x, Value y) {
  const Value neutral = Builder::boolean(op == Op::And);
  if (x == y || y == neutral) return x;
  if (x == neutral || b[y].op == Op::Const) return y;
  if (b[x].op == Op::Const) return x;
  // Operands are in order of age, so only the second can mention the first.
  if (const Value folded = absorb(b, op, x, y)) return folded;
  return op == Op::Or ? rejoin(b, b[x], b[y]) : Value{};
}

Value fold_difference(Builder& b, Value x, Value y) {
  if (x == y) return Builder::kFalse;
  if (y == Builder::kFalse) return x;
  if (y == Builder::kTrue) return b.bit_not(x);
  if (is_negation(b, y, x)) return Builder::kTrue;
  if (const Value rest = partner_of(b[y], Op::Xor, x)) return rest;
  if (const Value rest = partner_of(b[y], Op::And, x)) return b.bit_and(x, b.bit_not(rest));
  return {};
}

}  // namespace

Value fold_logic(Builder& b, const Inst& inst) {
  const Value x = inst.args[0];
  const Value y = inst.args[1];
  switch (inst.op) {
    case Op::And:
    case Op::Or: return fold_conjunction(b, inst.op, x, y);
    case Op::Xor:
    case Op::Ne: return fold_difference(b, x, y);
    case Op::Not:
      if (b[x].op == Op::Const) return Builder::boolean(x == Builder::kFalse);
      return b[x].op == Op::Not ? b[x].args[0] : Value{};
    default: return {};
  }
}

}  // namespace relane::ir
