#include "lift/registers.hpp"

#include <algorithm>

namespace relane::lift {
namespace {

/// A stack that grows deeper than this in one arm is merged into one layer, which keeps every read
/// cheap. The layers of enclosing arms do not count, since a read seldom gets as far as them.
constexpr u32 kMostLayers = 4;

using ir::Builder;
using ir::Op;
using ir::Value;

/// A mask may be set to all or none on one path, and be left as any number on the other.
Value lane_bit(Builder& b, Value low, Value high, u32 depth = 8) {
  const ir::Inst lows = b[low];
  const ir::Inst highs = b[high];
  if (depth == 0 || lows.op != Op::Phi || highs.op != Op::Phi || lows.imm != highs.imm) {
    return b.op(Op::LaneBit, low, high);
  }
  std::array<Value, 2> sides;
  for (u32 i = 0; i < sides.size(); ++i) {
    const auto bits = b.function().constant(lows.args[i]);
    if (lows.args[i] == highs.args[i] && (bits == 0U || bits == ~0U))
      sides[i] = Builder::boolean(bits != 0U);
  }
  if (!sides[0] && !sides[1]) return b.op(Op::LaneBit, low, high);
  for (u32 i = 0; i < sides.size(); ++i) {
    const bool is_visible = b.in_scope(lows.args[i]) && b.in_scope(highs.args[i]);
    if (sides[i]) continue;
    sides[i] = is_visible ? lane_bit(b, lows.args[i], highs.args[i], depth - 1)
                          : b.op(Op::LaneBit, low, high);
  }
  return b.select(b[Value{lows.imm}].args[0], sides[0], sides[1]);
}

}  // namespace

Registers::Registers(Builder& builder, Masks& masks, u32 flag_count)
    : b_(builder),
      masks_(masks),
      mask_size_(builder.header().wave_size / 32),
      states_(kFirstFlag + flag_count, RegisterState{.value = builder.constant(0)}) {
  std::fill(states_.begin() + kFirstFlag, states_.end(), RegisterState{.value = Builder::kFalse});
  states_[isa::kScc] = {.value = Builder::kFalse};
}

Value Registers::ballot_of(const RegisterState& state) {
  return state.spare_number() ? state.spare_number()
                              : b_.op_imm(Op::Ballot, state.half, state.mask);
}

Value Registers::half_mask(const RegisterState& state, u32 half) {
  if (state.mask && state.half == half) return state.mask;
  const Value bits = number(state);
  return masks_.canonical(lane_bit(b_, bits, bits));
}

Value Registers::mask(const RegisterState& low, const RegisterState& high) {
  if (mask_size_ == 1) return half_mask(low, 0);
  const bool low_is_mask = low.mask && low.half == 0;
  const bool high_is_mask = high.mask && high.half == 1;
  if (low_is_mask && high_is_mask && low.mask == high.mask) return low.mask;
  if (!low_is_mask && !high_is_mask) {
    const Value low_bits = number(low);
    return masks_.canonical(lane_bit(b_, low_bits, number(high)));
  }
  const Value in_low_half = b_.below(b_.op(Op::LaneId), 32);
  const Value low_mask = half_mask(low, 0);
  return masks_.canonical(b_.select(in_low_half, low_mask, half_mask(high, 1)));
}

[[gnu::flatten]] void Registers::set_canonical_mask(u32 reg, Value mask) {
  const auto constant = b_.function().constant(mask);
  const Value number = constant ? b_.constant(0 - *constant) : Value{};
  set(reg, {.value = number, .mask = mask});
  if (mask_size_ == 2) set(reg + 1, {.value = number, .mask = mask, .half = 1});
}

Value Registers::read_layers(const RegisterState& vgpr, Value lanes) {
  analysis::Truth& truth = masks_.truth();
  BddTable& table = truth.table();
  struct Seen {
    Value mask;
    Value value;
  };
  SmallVector<Seen> seen;
  Bdd unseen = truth.of(lanes);
  const RegisterState* layer = &vgpr;
  for (; layer->depth != 0; layer = &lower_layers_[layer->below]) {
    if (layer->mask == lanes) break;
    const Bdd rest = table.both(unseen, BddTable::negate(truth.of(layer->mask)));
    if (rest == Bdd::False) break;
    if (rest != unseen) seen.push_back({layer->mask, layer->value});
    unseen = rest;
  }
  Value value = layer->value;
  for (; !seen.empty(); seen.pop_back())
    value = b_.select(seen.back().mask, seen.back().value, value);
  return value;
}

RegisterState Registers::overlay(const RegisterState& vgpr, Value value, Value lanes) {
  if (lanes == Builder::kTrue) return {.value = value};
  const RegisterState* top = &vgpr;
  while (top->depth != 0 && masks_.implies(top->mask, lanes)) {
    if (top->mask == lanes) return {value, lanes, top->below, 0, top->depth};
    top = &lower_layers_[top->below];
  }
  u32 depth = top->checkpoint == checkpoint_ ? top->depth : 0;
  if (depth == kMostLayers) {
    lower_layers_.push_back({.value = read_layers(*top, Builder::kTrue)});
    depth = 0;
  } else {
    lower_layers_.push_back(*top);
  }
  return {value, lanes, static_cast<u32>(lower_layers_.size() - 1), 0, static_cast<u8>(depth + 1)};
}

[[gnu::flatten]] void Registers::write_layer(u32 vgpr, Value value, Value lanes) {
  if (lanes == Builder::kFalse) return;
  RegisterState state = overlay(states_[vgpr], value, lanes);
  if (checkpoint_ != 0) {
    const Bdd earlier =
        states_[vgpr].checkpoint == checkpoint_ ? states_[vgpr].written : Bdd::False;
    state.written = masks_.truth().table().either(earlier, masks_.truth().of(lanes));
  }
  set(vgpr, state);
}

void Registers::write_joining(u32 vgpr, Value value, Value lanes) {
  const RegisterState& top = states_[vgpr];
  if (top.depth != 0 && top.checkpoint == checkpoint_ && top.mask != lanes) {
    analysis::Truth& truth = masks_.truth();
    const Value both = masks_.existing(truth.table().either(truth.of(top.mask), truth.of(lanes)));
    if (both && both != lanes && both != top.mask) {
      return write(vgpr, b_.select(lanes, value, top.value), both);
    }
  }
  write(vgpr, value, lanes);
}

void Registers::log(u32 reg) { undo_log_.push_back({reg, states_[reg]}); }

void Registers::open_checkpoint() {
  checkpoints_.push_back({checkpoint_, undo_log_.size()});
  checkpoint_ = ++checkpoint_count_;
}

void Registers::roll_back(Assignments& changes) {
  const OpenCheckpoint checkpoint = checkpoints_.back();
  checkpoints_.pop_back();
  for (size_t i = checkpoint.first_entry; i < undo_log_.size(); ++i) {
    const LogEntry& entry = undo_log_[i];
    if (states_[entry.reg] != entry.before) changes.push_back({entry.reg, states_[entry.reg]});
    states_[entry.reg] = entry.before;
  }
  undo_log_.truncate(checkpoint.first_entry);
  checkpoint_ = checkpoint.outer;
}

}  // namespace relane::lift
