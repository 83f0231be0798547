#include "passes/lanes/host_lanes.hpp"

#include <algorithm>
#include <bit>

#include "ir/known_bits/possible_bits.hpp"
#include "passes/lanes/separate_lanes.hpp"

namespace relane::passes {

using ir::Builder;
using ir::Op;
using ir::Value;

WaveShape WaveShape::choose(const ir::Header& header, const Host& host, u32 most_unrolled) {
  u32 invocations = header.grouping == ir::Grouping::Quad ? 4 : 1;
  if (header.grouping == ir::Grouping::Workgroup && host.features.has(Feature::Subgroups)) {
    invocations = host.subgroup_size;
  }
  return {.grouping = header.grouping,
          .wave_size = header.wave_size,
          .width = std::min(invocations, header.wave_size),
          .invocations = invocations,
          .most_unrolled = most_unrolled,
          .has_unbounded_loops = host.features.has(Feature::UnboundedLoops),
          .has_quads = invocations >= 4 && host.features.has(Feature::SubgroupQuads)};
}

Value HostLanes::is_used() {
  return shape_.invocations == shape_.width ? Builder::kTrue
                                            : b_.below(b_.op(Op::LaneId), shape_.width);
}

Value HostLanes::invocation() {
  if (shape_.width == 1) return b_.constant(0);
  // With several slots the mask is of use: it shows which of them a lane's number is in.
  const bool is_whole_wave = shape_.invocations == shape_.wave_size;
  return b_.bit_and(b_.op(Op::LaneId), is_whole_wave ? ~0U : shape_.width - 1);
}

Value HostLanes::lane(u32 slot) { return b_.bit_or(invocation(), slot * shape_.width); }

Value HostLanes::lane_bit(Value low, Value high, u32 slot) {
  const u32 first = slot * shape_.width;
  Value word = first < 32 ? low : high;
  const auto bits = b_.function().constant(word);
  const auto more = shape_.width > 32 ? b_.function().constant(high) : 0;
  if (bits && more) {
    const u64 all = ~u64{0} >> (64 - shape_.width);
    const u64 field = join_halves(*bits, *more) >> first % 32 & all;
    if (field == 0 || field == all) return Builder::boolean(field != 0);
    // One run of lanes takes one comparison.
    const auto start = static_cast<u32>(std::countr_zero(field));
    const auto count = static_cast<u32>(std::popcount(field));
    if (count == 1) return b_.eq(invocation(), start);
    if (std::has_single_bit((field >> start) + 1))
      return b_.below(b_.add(invocation(), 0 - start), count);
  }
  if (shape_.width > 32) word = b_.select(b_.below(invocation(), 32), low, high);
  return b_.ne(b_.bit_and(b_.op(Op::ShrU, word, lane(slot)), 1), 0);
}

Value HostLanes::lane(Value slot) { return b_.bit_or(invocation(), b_.mul(slot, shape_.width)); }

Value HostLanes::lane_bit(Value low, Value high, Value slot) {
  const Value own = lane(slot);
  const Value word = shape_.wave_size == 32 ? low : b_.select(b_.below(own, 32), low, high);
  return b_.ne(b_.bit_and(b_.op(Op::ShrU, word, own), 1), 0);
}

Value HostLanes::any(Slots mask) {
  Value in_some_slot = Builder::kFalse;
  for (const Value each : mask.distinct()) in_some_slot = b_.bit_or(in_some_slot, each);
  if (shape_.width == 1 || b_[in_some_slot].op == Op::Const) return in_some_slot;
  if (shape_.grouping == ir::Grouping::Quad) return passes::any_in_quad(b_, in_some_slot);
  return b_.op(Op::Any, b_.bit_and(in_some_slot, is_used()));
}

Value HostLanes::host_ballot(Value mask, u32 half) {
  if (shape_.width == 1 || b_[mask].op == Op::Const) {
    const Value all = b_.constant(low_mask(std::min(shape_.width, 32U)));
    return b_.select(mask, all, b_.constant(0));
  }
  if (shape_.grouping == ir::Grouping::Workgroup) return b_.op_imm(Op::Ballot, half, mask);
  const Value one = b_.constant(1);
  const Value own_bit = b_.op(Op::Shl, one, invocation());
  return passes::any_in_quad(b_, b_.select(mask, own_bit, b_.constant(0)));
}

Value HostLanes::ballot(Slots mask, u32 half) {
  if (shape_.width > 32) return host_ballot(mask[0], half);
  Value bits = b_.constant(0);
  for (u32 first = 32 * half; first < std::min(32 * half + 32, shape_.wave_size);
       first += shape_.width) {
    const Value in_slot = mask[first / shape_.width];
    if (in_slot != Builder::kFalse)
      bits = b_.bit_or(bits, b_.shl(host_ballot(in_slot, 0), first % 32));
  }
  return bits;
}

Value HostLanes::first_lane(Slots mask) {
  Value first = b_.constant(0);
  for (u32 half = shape_.wave_size / 32; half-- > 0;) {
    const Value bits = ballot(mask, half);
    const Value in_half = b_.bit_or(b_.op(Op::FindLsb, bits), 32 * half);
    first = b_.select(b_.ne(bits, 0), in_half, first);
  }
  return first;
}

Value HostLanes::host_shuffle(Value value, Value lane) {
  if (shape_.width == 1 || ir::is_constant(b_[value].op)) return value;
  const Value source = b_.bit_and(lane, shape_.width - 1);
  if (shape_.grouping == ir::Grouping::Workgroup) return b_.op(Op::Shuffle, value, source);
  // A quad broadcast takes only a constant.
  Value result = b_.op_imm(Op::QuadRead, 0, value);
  for (u32 i = 1; i < 4; ++i) {
    const Value from_lane = b_.op_imm(Op::QuadRead, i, value);
    result = b_.select(b_.eq(source, i), from_lane, result);
  }
  return result;
}

/// Most patterns stay within a row or a half, so few of the slots can hold the lane.
template <typename Read>
Value HostLanes::choose_slot(Slots values, Value lane, Read read) {
  const bool in_subgroup = shape_.grouping == ir::Grouping::Workgroup;
  const ir::KnownBits known = in_subgroup ? ir::known_bits(b_.function(), lane, shape_.invocations)
                                          : ir::known_bits(b_.function(), lane);
  const u32 slot_bits = shape_.wave_size - shape_.width;
  Value result;
  Value last;
  for (u32 slot = shape_.slots(); slot-- > 0;) {
    const u32 first = slot * shape_.width;
    if ((first & ~known.possible) != 0 || (known.ones & slot_bits & ~first) != 0) continue;
    if (values[slot] == last) continue;
    last = values[slot];
    const Value from_slot = read(last);
    result =
        result ? b_.select(b_.below(lane, first + shape_.width), from_slot, result) : from_slot;
  }
  return result;
}

Value HostLanes::read_lane(Slots values, Value lane) {
  return host_shuffle(choose_slot(values, lane, [](Value value) { return value; }), lane);
}

Value HostLanes::shuffle(Slots values, Value lane) {
  return choose_slot(values, lane, [&](Value value) { return host_shuffle(value, lane); });
}

Value HostLanes::swap_lanes(Slots values, u32 distance, u32 slot) {
  const Value value = values[slot ^ distance / shape_.width];
  if (distance % shape_.width == 0 || ir::is_constant(b_[value].op)) return value;
  return b_.op(Op::Shuffle, value, b_.bit_xor(invocation(), distance % shape_.width));
}

Value HostLanes::move_in_quad(Op op, u32 imm, Slots values, u32 slot) {
  if (shape_.grouping == ir::Grouping::Quad) {
    return ir::is_constant(b_[values[slot]].op) ? values[slot] : b_.op_imm(op, imm, values[slot]);
  }
  if (op == Op::QuadSwap) return swap_lanes(values, imm, slot);
  if (shape_.has_quads && !ir::is_constant(b_[values[slot]].op))
    return b_.op_imm(op, imm, values[slot]);
  return shuffle(values, b_.bit_or(b_.bit_and(lane(slot), ~3U), imm));
}

Value HostLanes::any_in_quad(Slots mask, u32 slot) {
  if (shape_.grouping == ir::Grouping::Quad) return passes::any_in_quad(b_, mask[slot]);
  const Value own = lane(slot);
  const Value low = ballot(mask, slot * shape_.width / 32);
  const Value word = shape_.width > 32 ? b_.select(b_.below(own, 32), low, ballot(mask, 1)) : low;
  return b_.ne(b_.bit_and(b_.op(Op::ShrU, word, b_.bit_and(own, 28)), 15), 0);
}

Value HostLanes::reduce(Op op, Slots values) {
  Value own = values[0];
  for (u32 slot = 1; slot < shape_.slots(); ++slot) own = b_.op(op, own, values[slot]);
  return b_.op_imm(Op::Reduce, static_cast<u32>(op), own);
}

Value HostLanes::scan(Op op, Value value, Value before) {
  const Value within_slot = b_.op_imm(Op::Scan, static_cast<u32>(op), value);
  return before ? b_.op(op, host_shuffle(before, b_.constant(shape_.width - 1)), within_slot)
                : within_slot;
}

}  // namespace relane::passes
