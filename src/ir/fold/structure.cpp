#include "ir/fold/fold.hpp"

namespace relane::ir {
namespace {

Value fold_select(Builder& b, const Inst& inst) {
  const auto [condition, if_true, if_false, unused] = inst.args;
  if (condition == Builder::kTrue || if_true == if_false) return if_true;
  if (condition == Builder::kFalse || b[if_true].op == Op::Undef) return if_false;
  if (b[if_false].op == Op::Undef) return if_true;
  if (inst.type == kBool) {
    if (if_false == Builder::kFalse) return b.bit_and(condition, if_true);
    if (if_true == Builder::kTrue) return b.bit_or(condition, if_false);
    if (if_true == Builder::kFalse) return b.bit_and(b.bit_not(condition), if_false);
  }
  if (b[if_true].op == Op::Select && b[if_true].args[0] == condition) {
    return b.select(condition, b[if_true].args[1], if_false);
  }
  if (b[if_false].op == Op::Select && b[if_false].args[0] == condition) {
    return b.select(condition, if_true, b[if_false].args[2]);
  }
  return {};
}

Value fold_component(Builder& b, const Inst& inst) {
  const Inst vector = b[inst.args[0]];
  if (vector.type.count == 1) return inst.args[0];
  if (vector.op == Op::Undef) return b.undef(inst.type);
  if (vector.op != Op::Compose) return {};
  u32 index = inst.imm;
  for (const Value part : vector.args) {
    const u32 count = b.type_of(part).count;
    if (index < count) return b.component(part, index);
    index -= count;
  }
  return {};
}

/// A vector's own components, in order, are that vector.
/// A wave has a thread, and in a pixel shader one that is no helper.
bool holds_a_lane(const Builder& b, Value mask) {
  const auto is_pixels = [&](Value value) {
    return b[value].op == Op::Not && b[b[value].args[0]].op == Op::IsHelper;
  };
  const auto is_launched = [&](Value value) { return b[value].op == Op::Launched; };
  const auto [x, y, z, w] = b[mask].args;
  if (b[mask].op == Op::QuadAny) return holds_a_lane(b, x);
  if (b[mask].op != Op::And) return is_launched(mask) || is_pixels(mask);
  return (is_launched(x) && is_pixels(y)) || (is_pixels(x) && is_launched(y));
}

Value fold_compose(Builder& b, const Inst& inst) {
  const Value source = b[inst.args[0]].args[0];
  if (inst.type.count > inst.args.size() || b.type_of(source) != inst.type) return {};
  for (u32 i = 0; i < inst.type.count; ++i) {
    const Inst& part = b[inst.args[i]];
    if (part.op != Op::Component || part.args[0] != source || part.imm != i) return {};
  }
  return source;
}

/// A mask that went through a number comes back as itself.
Value fold_lane_bit(Builder& b, const Inst& inst) {
  const bool narrow = b.header().wave_size <= 32;
  const Inst low = b[inst.args[0]];
  const Inst high = b[inst.args[1]];
  if (low.op == Op::Ballot && low.imm == 0 &&
      (narrow || (high.op == Op::Ballot && high.imm == 1 && high.args[0] == low.args[0]))) {
    return low.args[0];
  }
  if (!narrow && low.op == Op::Const && (low.imm == 0 || low.imm == ~0U) &&
      b.function().is_constant(inst.args[1], ~low.imm)) {
    const Value is_low = b.below(b.op(Op::LaneId), 32);
    return low.imm != 0 ? is_low : b.bit_not(is_low);
  }
  if (!narrow && inst.args[0] != inst.args[1]) return {};
  if (low.op == Op::Const && (low.imm == 0 || low.imm == ~0U))
    return Builder::boolean(low.imm != 0);
  if (low.op == Op::Select && b[low.args[1]].op == Op::Const && b[low.args[2]].op == Op::Const) {
    const Value if_true = b.op(Op::LaneBit, low.args[1], low.args[1]);
    return b.select(low.args[0], if_true, b.op(Op::LaneBit, low.args[2], low.args[2]));
  }
  return {};
}

Value fold_shuffle(Builder& b, const Inst& inst) {
  const Inst first = b[inst.args[0]];
  if (first.op == Op::Const || b[inst.args[1]].op == Op::LaneId) return inst.args[0];
  const Inst inner = b[first.args[1]];
  if (first.op != Op::Shuffle || inner.op != Op::Xor || b[inner.args[0]].op != Op::LaneId ||
      b[inner.args[1]].op != Op::Const || b.header().form != Form::Wave) {
    return {};
  }
  return b.op(Op::Shuffle, first.args[0], b.bit_xor(inst.args[1], inner.args[1]));
}

/// Looks through what v_writelane leaves, which is how compilers spill scalars.
Value fold_read_lane(Builder& b, const Inst& inst) {
  constexpr u32 kMostWrites = 512;
  const Value lane = inst.args[1];
  Value value = inst.args[0];
  if (b[value].op == Op::Const) return value;
  if (b[lane].op != Op::Const) return {};
  for (u32 step = 0; step < kMostWrites && b[value].op == Op::Select; ++step) {
    const Inst& test = b[b[value].args[0]];
    if (test.op != Op::Eq || b[test.args[0]].op != Op::LaneId || b[test.args[1]].op != Op::Const) {
      break;
    }
    value = b[value].args[test.args[1] == lane ? 1 : 2];
  }
  return value == inst.args[0] ? Value{} : b.op(Op::ReadLane, value, lane);
}

}  // namespace

Value fold_structure(Builder& b, const Inst& inst) {
  const Value operand = inst.args[0];
  const Inst& first = b[operand];
  switch (inst.op) {
    case Op::Select: return fold_select(b, inst);
    case Op::Low: return first.op == Op::Pack ? first.args[0] : Value{};
    case Op::High: return first.op == Op::Pack ? first.args[1] : Value{};
    case Op::Pack: {
      const Inst& second = b[inst.args[1]];
      const bool halves =
          first.op == Op::Low && second.op == Op::High && first.args[0] == second.args[0];
      return halves ? first.args[0] : Value{};
    }
    case Op::Component: return fold_component(b, inst);
    case Op::Compose: return fold_compose(b, inst);
    case Op::LaneBit: return fold_lane_bit(b, inst);
    case Op::Any:
      if (holds_a_lane(b, operand)) return Builder::kTrue;
      return first.op == Op::Const || first.op == Op::Any ? operand : Value{};
    case Op::QuadAny: return first.op == Op::Const || first.op == Op::QuadAny ? operand : Value{};
    case Op::Ballot:
      if (first.op == Op::LaneBit) return first.args[inst.imm];
      if (operand == Builder::kTrue && b.header().wave_size >= 32 * (inst.imm + 1)) {
        return b.constant(~0U);
      }
      return operand == Builder::kFalse ? b.constant(0) : Value{};
    case Op::ReadFirst: return b[inst.args[1]].op == Op::Const ? inst.args[1] : Value{};
    case Op::ReadLane: return fold_read_lane(b, inst);
    case Op::Shuffle: return fold_shuffle(b, inst);
    default: return {};
  }
}

}  // namespace relane::ir
