// Instructions that read other lanes, or ask which lane they are in.
#include <bit>

#include "ir/quad_moves.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Builder;
using ir::Op;
using ir::Value;
using isa::Opcode;

/// Which lane each lane reads.
struct LaneSource {
  Value lane;
  /// False where a shift runs off its row.
  Value exists = Builder::kTrue;
  /// Two bits for each lane of a quad, if the source is always in the reader's own quad.
  std::optional<u32> quad_pattern;
  /// Whether it is known to be in the reader's own half of a wave64.
  bool is_in_half = false;
};

Value move_between_lanes(Builder& b, Value value, const LaneSource& source) {
  return source.quad_pattern ? ir::move_in_quad(b, value, *source.quad_pattern)
                             : b.op(Op::Shuffle, value, source.lane);
}

Value source_is_active(Context& context, const LaneSource& source) {
  Builder& b = context.b;
  const Value exec = context.exec();
  const bool whole_quads =
      context.b.header().grouping == ir::Grouping::Quad && b[exec].op == Op::Launched;
  if (exec == Builder::kTrue || (source.quad_pattern && whole_quads)) return source.exists;
  if (source.is_in_half && context.launch.wave_size == 64) {
    analysis::Truth& truth = context.masks.truth();
    const Bdd is_low = truth.of(b.below(b.op(Op::LaneId), 32));
    // Only active lanes take the result, and then all their half is on.
    if (truth.of(exec) == is_low || truth.of(exec) == BddTable::negate(is_low))
      return source.exists;
  }
  const Value one = b.constant(1);
  const Value active = move_between_lanes(b, b.select(exec, one, b.constant(0)), source);
  return b.bit_and(source.exists, b.ne(active, 0));
}

struct Fetched {
  /// Zero where the source could not be read.
  Value value;
  Value readable;
};

Fetched fetch_from_lanes(Context& context, u32 vgpr, const LaneSource& source, bool inactive_too) {
  Builder& b = context.b;
  const Value readable = inactive_too ? source.exists : source_is_active(context, source);
  const Value own = inactive_too ? context.vector_in_all_lanes(vgpr) : context.vector(vgpr);
  const Value moved = move_between_lanes(b, own, source);
  return {b.select(readable, moved, b.constant(0)), readable};
}

/// The lane with its low `width` bits replaced by those of `low`.
Value with_low_bits(Builder& b, Value low, u32 width) {
  const Value high = b.bit_and(b.op(Op::LaneId), ~low_mask(width));
  return b.bit_or(high, b.bit_and(low, low_mask(width)));
}

std::optional<LaneSource> dpp_source_of(Builder& b, const isa::Instruction& instruction) {
  const u32 control = instruction.dpp_control;
  const Value lane = b.op(Op::LaneId);
  if (instruction.extension == isa::Extension::Dpp8) {
    const Value shift = b.mul(b.bit_and(lane, 7), 3);
    return LaneSource{with_low_bits(b, b.op(Op::ShrU, b.constant(control), shift), 3)};
  }
  if (control < 0x100) return LaneSource{.quad_pattern = control};
  const u32 amount = control & 15;
  const u32 kind = control >> 4;
  if (kind <= 0x12 && amount == 0) return std::nullopt;
  const Value column = b.bit_and(lane, 15);
  const Value rotated = with_low_bits(b, b.add(lane, kind == 0x10 ? amount : 0 - amount), 4);
  switch (kind) {
    case 0x10: return LaneSource{rotated, b.below(column, 16 - amount)};
    case 0x11: return LaneSource{rotated, b.bit_not(b.below(column, amount))};
    case 0x12: return LaneSource{rotated};
    case 0x13: {
      const bool reads_next = !test_bit(amount, 3);
      const Value neighbour = b.bit_and(b.add(lane, reads_next ? 1 : 63), 63);
      if (test_bit(amount, 2)) return LaneSource{neighbour};
      return LaneSource{neighbour, b.ne(lane, reads_next ? 63 : 0)};
    }
    case 0x14: {
      if (amount < 2) return LaneSource{b.bit_xor(lane, amount == 0 ? 15 : 7)};
      const Value first = b.bit_and(lane, amount == 2 ? 48 : 32);
      return LaneSource{b.bit_and(b.add(first, 63), 63), b.ne(first, 0)};
    }
    case 0x15: return LaneSource{with_low_bits(b, b.constant(amount), 4)};
    case 0x16: return LaneSource{b.bit_xor(lane, amount)};
    default: return std::nullopt;
  }
}

Value dpp_enabled_lanes(Builder& b, const isa::Instruction& instruction) {
  if (instruction.extension == isa::Extension::Dpp8) return Builder::kTrue;
  u64 lanes = 0;
  for (u32 quad = 0; quad < 16; ++quad) {
    if (test_bit(instruction.row_mask, quad / 4) && test_bit(instruction.bank_mask, quad % 4)) {
      lanes |= u64{15} << (4 * quad);
    }
  }
  const Value low = b.constant(low_half(lanes));
  return b.op(Op::LaneBit, low, b.constant(high_half(lanes)));
}

/// Each half of a wave64 swizzles by itself.
LaneSource swizzle_source_of(Builder& b, u32 pattern, const isa::Traits& traits) {
  const Value lane = b.op(Op::LaneId);
  const u32 mask = bit_field(pattern, 0, 5);
  const u32 middle = bit_field(pattern, 5, 5);
  const Value kept = b.bit_and(lane, mask);
  if (traits.has_rotating_swizzles && pattern >= 0xe000) {
    const Value reversed = b.shr(b.shr(b.op(Op::BitReverse, lane), 27), std::popcount(mask));
    return {with_low_bits(b, b.bit_or(reversed, kept), 5)};
  }
  if (traits.has_rotating_swizzles && pattern >= 0xc000) {
    const Value rotated = b.add(lane, test_bit(pattern, 10) ? 0 - middle : middle);
    return {with_low_bits(b, b.bit_or(kept, b.bit_and(rotated, ~mask)), 5)};
  }
  if (pattern >= 0x8000) return {.quad_pattern = bit_field(pattern, 0, 8)};
  return {b.bit_xor(b.bit_or(b.bit_and(lane, mask | 32), middle), bit_field(pattern, 10, 5))};
}

Value permute_lane_of(Context& context, const isa::Instruction& instruction) {
  Builder& b = context.b;
  const Value address = context.read(instruction, instruction.address());
  return with_low_bits(b, b.shr(b.add(address, static_cast<u32>(instruction.immediate)), 2), 5);
}

/// Each lane asks all of its half in turn, so of several that send to it the highest wins.
Value receive_permuted(Context& context, const isa::Instruction& instruction) {
  Builder& b = context.b;
  const Value nobody = b.constant(~0U);
  const Value target = b.select(context.exec(), permute_lane_of(context, instruction), nobody);
  const Value data = context.read(instruction, instruction.data());
  const Value zero = b.constant(0);
  b.begin_loop();
  const Value index = b.loop_phi(zero);
  const Value so_far = b.loop_phi(zero);
  const Value sender = with_low_bits(b, index, 5);
  const Value sent_to = b.op(Op::Shuffle, target, sender);
  const Value is_mine = b.eq(sent_to, b.op(Op::LaneId));
  const Value received = b.select(is_mine, b.op(Op::Shuffle, data, sender), so_far);
  b.set_next(index, b.add(index, 1));
  b.set_next(so_far, received);
  b.end_loop(b.below(index, 31));
  return b.exit(received);
}

void lift_permlane(Context& context, const isa::Instruction& instruction) {
  Builder& b = context.b;
  const Value lane = b.op(Op::LaneId);
  const Value low = context.read(instruction, instruction.src[1]);
  const Value high = context.read(instruction, instruction.src[2]);
  const Value selects = b.select(b.eq(b.bit_and(lane, 8), 0), low, high);
  const Value in_row = with_low_bits(b, b.op(Op::ShrU, selects, b.shl(b.bit_and(lane, 7), 2)), 4);
  const LaneSource source{
      b.bit_xor(in_row, instruction.opcode == Opcode::v_permlanex16_b32 ? 16 : 0)};
  const auto [value, readable] =
      fetch_from_lanes(context, instruction.src[0].index, source, instruction.fetch_inactive);
  context.write(instruction.dst,
                instruction.bound_control
                    ? value
                    : b.select(readable, value, context.vector(instruction.dst.index)));
}

Value in_all_lanes(Context& context, const isa::Instruction& instruction,
                   const isa::Operand& operand) {
  return operand.is_vgpr() ? context.vector_in_all_lanes(operand.index)
                           : context.read(instruction, operand);
}

void lift_read_lane(Context& context, const isa::Instruction& instruction, Value lane) {
  Builder& b = context.b;
  const Value value =
      b.op(Op::ReadLane, in_all_lanes(context, instruction, instruction.src[0]), lane);
  // A mask that was spilled to a lane is a mask again.
  const ir::Inst inst = b[value];
  if (inst.op == Op::Ballot && instruction.dst.is_sgpr()) {
    context.registers.set(instruction.dst.index,
                          {.mask = inst.args[0], .half = static_cast<u8>(inst.imm)});
  } else {
    context.write(instruction.dst, value);
  }
}

}  // namespace

void begin_dpp(Context& context, const isa::Instruction& instruction) {
  Builder& b = context.b;
  const auto source = dpp_source_of(b, instruction);
  if (!source) return context.refuse("no such DPP control", ErrorKind::InvalidInput);
  const isa::Operand& moved = instruction.src[instruction.moved_source()];
  // Compilers use the pattern that moves nothing for the sake of the row and bank masks.
  constexpr u32 kOwnLane = 0b11'10'01'00;
  if (source->quad_pattern == kOwnLane && context.arrays == nullptr) {
    const Value lanes =
        context.masks.canonical(b.bit_and(context.exec(), dpp_enabled_lanes(b, instruction)));
    const RegisterState& vgpr = context.registers[kFirstVgpr + moved.index];
    return context.begin_dpp(moved, context.registers.read(vgpr, lanes), lanes);
  }
  const auto [value, readable] =
      fetch_from_lanes(context, moved.index, *source, instruction.fetch_inactive);
  Value lanes = b.bit_and(context.exec(), dpp_enabled_lanes(b, instruction));
  if (!instruction.bound_control && instruction.extension == isa::Extension::Dpp) {
    lanes = b.bit_and(lanes, readable);
  }
  context.begin_dpp(moved, value, context.masks.canonical(lanes));
}

void lift_cross_lane(Context& context, const isa::Instruction& instruction) {
  Builder& b = context.b;
  const auto named_lane = [&] {
    return b.bit_and(context.read(instruction, instruction.src[1]), context.launch.wave_size - 1);
  };
  const auto write_fetched = [&](const isa::Operand& operand, const LaneSource& source) {
    context.write(instruction.dst, fetch_from_lanes(context, operand.index, source, false).value);
  };
  switch (instruction.opcode) {
    case Opcode::v_readfirstlane_b32: {
      // With no lane active it reads lane 0, which is kept apart so that the usual case stays
      // simple.
      const Value exec = context.exec();
      const Value first = b.op(Op::ReadFirst, exec, context.read(instruction, instruction.src[0]));
      if (b.op(Op::Any, exec) == Builder::kTrue) return context.write(instruction.dst, first);
      const Value stale = in_all_lanes(context, instruction, instruction.src[0]);
      const Value of_lane_0 = b.op(Op::ReadLane, stale, b.constant(0));
      return context.write(instruction.dst, b.select(b.op(Op::Any, exec), first, of_lane_0));
    }
    case Opcode::v_readlane_b32: return lift_read_lane(context, instruction, named_lane());
    case Opcode::v_writelane_b32: {
      const Value lane = named_lane();
      const Value value = context.read(instruction, instruction.src[0]);
      const Value before = context.vector_in_all_lanes(instruction.dst.index);
      return context.set_vector(instruction.dst.index,
                                b.select(b.eq(b.op(Op::LaneId), lane), value, before),
                                Builder::kTrue);
    }
    case Opcode::ds_swizzle_b32:
      return write_fetched(
          instruction.src[0],
          swizzle_source_of(b, static_cast<u32>(instruction.immediate), instruction.traits()));
    case Opcode::ds_bpermute_b32:
      return write_fetched(instruction.data(),
                           {.lane = permute_lane_of(context, instruction), .is_in_half = true});
    case Opcode::ds_permute_b32:
      return context.write(instruction.dst, receive_permuted(context, instruction));
    case Opcode::v_permlane16_b32:
    case Opcode::v_permlanex16_b32: return lift_permlane(context, instruction);
    default: return lift_data_share(context, instruction);
  }
}

void lift_count_below(Context& context, const isa::Instruction& instruction) {
  Builder& b = context.b;
  const u32 half = instruction.opcode == Opcode::v_mbcnt_hi_u32_b32 ? 1 : 0;
  const Value base = context.read(instruction, instruction.src[1]);
  if (half >= context.registers.mask_size()) return context.write(instruction.dst, base);

  const Value lane = b.op(Op::LaneId);
  const Value bits = context.read(instruction, instruction.src[0]);
  const Value in_low_half =
      context.launch.wave_size == 32 ? lane : b.op(Op::MinU, lane, b.constant(32));
  const Value lanes_below = half == 0 ? in_low_half : b.sub(lane, in_low_half);
  if (b.function().is_constant(bits, ~0U)) {
    const bool completes_lane_id = half == 1 && base == in_low_half;
    return context.write(instruction.dst, completes_lane_id ? lane : b.add(base, lanes_below));
  }
  const Value counted = b.op(Op::ExtractU, bits, b.constant(0), lanes_below);
  context.write(instruction.dst, b.add(base, b.op(Op::BitCount, counted)));
}

}  // namespace relane::lift
