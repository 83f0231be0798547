#include "ir/fold.hpp"

#include <algorithm>
#include <bit>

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
  return inst.type == kBool ? Builder::boolean((*result & 1) != 0) : b.constant(*result);
}

/// For `x op constant`.
Value fold_identity(Builder& b, const Inst& inst, u32 bits) {
  const Value x = inst.args[0];
  const Value constant = inst.args[1];
  const u32 ones = inst.type == kBool ? 1 : ~0U;
  switch (inst.op) {
    case Op::And: return bits == 0 ? constant : bits == ones ? x : Value{};
    case Op::Or: return bits == 0 ? x : bits == ones ? constant : Value{};
    case Op::Xor: return bits == 0 ? x : bits == ones ? b.bit_not(x) : Value{};
    case Op::Mul: return bits == 0 ? constant : bits == 1 ? x : Value{};
    case Op::Sub: return b.add(x, 0 - bits);
    case Op::Shl:
    case Op::ShrU:
    case Op::ShrS: return bits == 0 ? x : Value{};
    case Op::Add:
      if (bits == 0) return x;
      if (const Inst inner = b[x]; inner.op == Op::Add && b[inner.args[1]].op == Op::Const) {
        return b.add(inner.args[0], b[inner.args[1]].imm + bits);
      }
      return {};
    default: return {};
  }
}

}  // namespace

std::optional<u32> evaluate(Op op, const std::array<u32, 4>& args) {
  const auto [x, y, z, w] = args;
  const auto sx = static_cast<i32>(x);
  const auto sy = static_cast<i32>(y);
  switch (op) {
    case Op::And: return x & y;
    case Op::Or: return x | y;
    case Op::Xor: return x ^ y;
    case Op::Not: return ~x;
    case Op::Add: return x + y;
    case Op::Sub: return x - y;
    case Op::Mul: return x * y;
    case Op::Shl: return x << (y & 31);
    case Op::ShrU: return x >> (y & 31);
    case Op::ShrS: return static_cast<u32>(sx >> (y & 31));
    case Op::Eq: return x == y;
    case Op::Ne: return x != y;
    case Op::LtU: return x < y;
    case Op::LeU: return x <= y;
    case Op::LtS: return sx < sy;
    case Op::LeS: return sx <= sy;
    case Op::MinU: return std::min(x, y);
    case Op::MaxU: return std::max(x, y);
    case Op::BitCount: return std::popcount(x);
    case Op::ExtractU:
      if (y > 31 || z > 32 - y) return std::nullopt;
      return bit_field(x, y, z);
    default: return std::nullopt;
  }
}

Value fold(Builder& b, const Inst& inst) {
  if (!inst.args[0]) return {};
  if (inst.op < Op::And) return fold_structure(b, inst);
  if (inst.op == Op::InterpolateJ) return fold_interpolation(b, inst);
  if (b[inst.args[0]].op == Op::Const) return fold_constants(b, inst);
  if (b[inst.args[1]].op == Op::Const) return fold_identity(b, inst, b[inst.args[1]].imm);
  if (inst.op == Op::Not && b[inst.args[0]].op == Op::Not) return b[inst.args[0]].args[0];
  if (inst.args[0] == inst.args[1] && (inst.op == Op::And || inst.op == Op::Or)) {
    return inst.args[0];
  }
  return {};
}

}  // namespace relane::ir
