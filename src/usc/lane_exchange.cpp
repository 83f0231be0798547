#include "usc/lane_exchange.hpp"

#include "ir/memory.hpp"
#include "usc/ir_forms.hpp"

namespace relane::usc {
namespace {

using ir::HostStage;
using ir::Op;
using ir::Value;

constexpr ir::Access kExchanged{.space = ir::Space::Shared, .align_log2 = 2};

}  // namespace

u32 LaneExchange::size() const {
  return is(HostStage::Compute) ? kTaskLanes : is(HostStage::Fragment) ? 4 : 1;
}

Value LaneExchange::lane() {
  if (is(HostStage::Compute)) return b_.bit_and(b_.op(Op::LocalIndex), kTaskLanes - 1);
  if (!is(HostStage::Fragment)) return b_.constant(0);
  return b_.bit_or(bool_to_word(b_, is_second(0)), b_.shl(bool_to_word(b_, is_second(1)), 1));
}

Value LaneExchange::subgroup() {
  if (!is(HostStage::Compute)) return b_.constant(0);
  return b_.shr(b_.op(Op::LocalIndex), std::countr_zero(kTaskLanes));
}

u32 LaneExchange::subgroups() const {
  return divide_up(std::min(b_.function().header.thread_count(), kMaxInvocations), kTaskLanes);
}

Value LaneExchange::slot(u32 word, Value invocation) {
  if (!areas_[word]) {
    u32& bytes = b_.header().shared_bytes;
    areas_[word] = align_up(bytes, 4U);
    bytes = *areas_[word] + 4 * kTaskLanes * subgroups();
  }
  return b_.add(b_.shl(invocation, 2), *areas_[word]);
}

Value LaneExchange::first_of_task() {
  return subgroups() == 1 ? b_.constant(0) : b_.bit_and(b_.op(Op::LocalIndex), ~(kTaskLanes - 1));
}

void LaneExchange::publish(Value value) {
  const auto put = [&](u32 word, Value bits) {
    ir::store(b_, kExchanged, ir::Builder::kTrue, slot(word, b_.op(Op::LocalIndex)), bits);
  };
  const ir::Type type = b_.type_of(value);
  put(0, type == ir::kBool ? bool_to_word(b_, value) : ir::low_word(b_, value));
  if (type == ir::kB64) put(1, b_.high(value));
}

Value LaneExchange::published(ir::Type type, Value source) {
  const Value invocation = b_.bit_or(first_of_task(), b_.bit_and(source, kTaskLanes - 1));
  const auto get = [&](u32 word) {
    return ir::load(b_, kExchanged, ir::kB32, ir::Builder::kTrue, slot(word, invocation));
  };
  const Value low = get(0);
  if (type == ir::kB64) return b_.pack(low, get(1));
  return type == ir::kBool ? b_.ne(low, 0) : low;
}

Value LaneExchange::ballot(Value condition) {
  const Value own = b_.select(condition, b_.op(Op::Shl, b_.constant(1), lane()), b_.constant(0));
  if (!is(HostStage::Compute)) return own;
  const Value address = slot(0, first_of_task());
  ir::Access merging = kExchanged;
  merging.atomic = ir::AtomicOp::Or;
  ir::store(b_, kExchanged, ir::Builder::kTrue, address, b_.constant(0));
  ir::atomic(b_, merging, ir::Builder::kTrue, address, own);
  return ir::load(b_, kExchanged, ir::kB32, ir::Builder::kTrue, address);
}

Value LaneExchange::shuffle(Value value, Value source) {
  if (!is(HostStage::Compute)) return quad_read(value, source);
  publish(value);
  return published(b_.type_of(value), source);
}

Value LaneExchange::first(Value value) {
  if (!is(HostStage::Compute)) return value;
  return shuffle(value, b_.op(Op::FindLsb, ballot(ir::Builder::kTrue)));
}

Value LaneExchange::quad_read(Value value, Value source) {
  if (is(HostStage::Compute)) {
    return shuffle(value, b_.bit_or(b_.bit_and(lane(), ~3U), b_.bit_and(source, 3)));
  }
  if (!is(HostStage::Fragment)) return value;
  const auto pick = [&](u32 axis, Value own, Value other) {
    const Value differs = b_.bit_xor(is_second(axis), b_.ne(b_.bit_and(source, 1U << axis), 0));
    return b_.select(differs, other, own);
  };
  const Value beside = neighbour(value, 0);
  const Value in_row = pick(0, value, beside);
  // Where lanes name different sources, the other row's pick is of no use to this one.
  if (b_.function().constant(source)) return pick(1, in_row, neighbour(in_row, 1));
  const Value below = neighbour(value, 1);
  return pick(1, in_row, pick(0, below, neighbour(beside, 1)));
}

Value LaneExchange::quad_swap(Value value, u32 flipped) {
  if (is(HostStage::Compute)) return shuffle(value, b_.bit_xor(lane(), flipped));
  for (u32 axis = 0; axis < 2 && is(HostStage::Fragment); ++axis) {
    if (test_bit(flipped, axis)) value = neighbour(value, axis);
  }
  return value;
}

/// Whether the lane is in its quad's right column, or its lower row.
Value LaneExchange::is_second(u32 axis) {
  const Value centre =
      system_value(b_, axis == 0 ? ir::SystemValue::CentreX : ir::SystemValue::CentreY);
  return b_.ne(b_.bit_and(b_.op(Op::FloatToU, centre), 1), 0);
}

/// The difference of two 16-bit integers is exact as a float.
Value LaneExchange::neighbour(Value value, u32 axis) {
  const auto difference = [&](Value small) {
    const Value step =
        b_.op_imm(Op::Derivative, kFine | axis * kAlongY, signed_to_float(b_, small));
    return b_.op(Op::FloatToS, step);
  };
  const ir::Type type = b_.type_of(value);
  if (ir::is_constant(b_[value].op)) return value;
  if (type == ir::kBool) return b_.bit_xor(value, b_.ne(difference(bool_to_word(b_, value)), 0));
  if (type == ir::kB64) {
    const Value low = neighbour(b_.low(value), axis);
    return b_.pack(low, neighbour(b_.high(value), axis));
  }
  const Value low = difference(b_.bit_and(value, 0xffff));
  const Value step = b_.add(b_.shl(difference(b_.shr(value, 16)), 16), low);
  return b_.add(b_.mul(step, b_.select(is_second(axis), b_.constant(~0U), b_.constant(1))), value);
}

Value LaneExchange::fold(Value value, Value lanes, Value identity, const Combine& combine) {
  lanes = b_.bit_and(lanes, ballot(ir::Builder::kTrue));
  if (!is(HostStage::Compute)) return b_.select(b_.ne(lanes, 0), value, identity);
  publish(value);
  b_.begin_loop();
  const Value left = b_.loop_phi(lanes);
  const Value so_far = b_.loop_phi(identity);
  const Value next = published(b_.type_of(value), b_.op(Op::FindLsb, left));
  const Value total = b_.select(b_.ne(left, 0), combine(so_far, next), so_far);
  const Value rest = b_.bit_and(left, b_.add(left, ~0U));
  b_.set_next(left, rest);
  b_.set_next(so_far, total);
  b_.end_loop(b_.ne(rest, 0));
  return b_.exit(total);
}

Value LaneExchange::any_in_workgroup(Value condition) {
  // Each task's ballot stays in its first slot.
  Value votes = ballot(condition);
  b_.op(Op::Barrier);
  if (subgroups() == 1) return b_.ne(votes, 0);
  for (u32 task = 0; task < subgroups(); ++task) {
    const Value address = slot(0, b_.constant(task * kTaskLanes));
    votes = b_.bit_or(votes, ir::load(b_, kExchanged, ir::kB32, ir::Builder::kTrue, address));
  }
  b_.op(Op::Barrier);
  return b_.ne(votes, 0);
}

}  // namespace relane::usc
