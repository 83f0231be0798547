#include <bit>

#include "interp/integers.hpp"
#include "interp/operands.hpp"
#include "interp/places.hpp"
#include "interp/units.hpp"

namespace relane::interp {
namespace {

/// The lane that a DPP control reads; nothing where a shift runs off its row or wave.
std::optional<u32> dpp_source(u32 control, u32 lane) {
  if (control < 0x100) return (lane & ~3U) | bit_field(control, 2 * (lane % 4), 2);
  const u32 row = lane & ~15U;
  const u32 column = lane % 16;
  const u32 amount = control % 16;
  switch (control & ~15U) {
    case 0x100: return column + amount < 16 ? std::optional(lane + amount) : std::nullopt;
    case 0x110: return column >= amount ? std::optional(lane - amount) : std::nullopt;
    case 0x120: return row | (column - amount) % 16;
    case 0x130: {
      const u32 neighbour = control < 0x138 ? lane + 1 : lane - 1;
      const bool rotates = control == 0x134 || control == 0x13c;
      return rotates || neighbour < 64 ? std::optional(neighbour % 64) : std::nullopt;
    }
    case 0x140:
      if (control == 0x142) return lane >= 16 ? std::optional(row - 1) : std::nullopt;
      if (control == 0x143) return lane >= 32 ? std::optional(31U) : std::nullopt;
      return lane ^ (amount == 0 ? 15 : 7);
    case 0x150: return row | amount;
    default: return lane ^ amount;
  }
}

/// DPP's and v_permlane's rule: a lane that can't be read gives zero or leaves the result alone.
std::optional<u32> fetch_lane(const Wave& wave, const isa::Instruction& instruction,
                              std::optional<u32> source, bool zero_if_unreadable) {
  if (source && (instruction.fetch_inactive || wave.is_active(*source))) {
    return read_dword(wave, instruction.src[instruction.moved_source()], 0, *source);
  }
  return zero_if_unreadable ? std::optional(0U) : std::nullopt;
}

/// Within 32 lanes.
u32 swizzle_source(u32 pattern, u32 lane, const isa::Traits& traits) {
  const u32 mask = bit_field(pattern, 0, 5);
  const u32 amount = bit_field(pattern, 5, 5);
  if (traits.has_rotating_swizzles && pattern >= 0xe000) {
    return low_half(reverse_bits(lane, 5)) >> std::popcount(mask) | (lane & mask);
  }
  if (traits.has_rotating_swizzles && pattern >= 0xc000) {
    const u32 rotated = test_bit(pattern, 10) ? lane - amount : lane + amount;
    return (lane & mask) | (rotated & ~mask) % 32;
  }
  if (pattern >= 0x8000) return (lane & ~3U) | bit_field(pattern, 2 * (lane % 4), 2);
  return ((lane & mask) | amount) ^ bit_field(pattern, 10, 5);
}

/// Permutes stay within each half of a wave64.
u32 permute_target(const Wave& wave, const isa::Instruction& instruction, u32 lane) {
  const u32 address = read_dword(wave, instruction.address(), 0, lane) + instruction.immediate;
  return (lane & 32) | address / 4 % 32;
}

/// Of several lanes that send to one, the highest wins.
u32 permuted_to(const Wave& wave, const isa::Instruction& instruction, u32 lane) {
  u32 value = 0;
  wave.for_each_active_lane([&](u32 sender) {
    if (permute_target(wave, instruction, sender) == lane)
      value = read_dword(wave, instruction.data(), 0, sender);
  });
  return value;
}

u32 shuffled_value(const Wave& wave, const isa::Instruction& instruction, u32 lane) {
  const auto if_active = [&](const isa::Operand& operand, u32 source) {
    return wave.is_active(source) ? read_dword(wave, operand, 0, source) : 0;
  };
  switch (instruction.opcode) {
    using enum isa::Opcode;
    case ds_swizzle_b32:
      return if_active(
          instruction.src[0],
          (lane & 32) | swizzle_source(instruction.immediate, lane % 32, instruction.traits()));
    case ds_bpermute_b32:
      return if_active(instruction.data(), permute_target(wave, instruction, lane));
    case ds_permute_b32: return permuted_to(wave, instruction, lane);
    default: break;
  }
  const u64 selects = read_operand(wave, instruction, instruction.src[lane % 16 < 8 ? 1 : 2]);
  const u32 row = (lane & ~15U) ^ (instruction.opcode == isa::Opcode::v_permlanex16_b32 ? 16 : 0);
  return fetch_lane(wave, instruction, row | bit_field(selects, 4 * (lane % 8), 4),
                    instruction.bound_control)
      .value_or(read_dword(wave, instruction.dst, 0, lane));
}

void count_lanes(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  const Place counter = counter_place(machine, wave, instruction);
  const u64 old = counter.load();
  const u64 count = std::popcount(wave.exec());
  counter.store(instruction.opcode == isa::Opcode::ds_append ? old + count : old - count);
  wave.for_each_active_lane([&](u32 lane) { write_operand(wave, instruction.dst, old, lane); });
}

}  // namespace

std::optional<u32> read_through_dpp(const Wave& wave, const isa::Instruction& instruction,
                                    u32 lane) {
  if (instruction.extension == isa::Extension::Dpp8) {
    return fetch_lane(wave, instruction,
                      (lane & ~7U) | bit_field(instruction.dpp_control, 3 * (lane % 8), 3), true);
  }
  if (!test_bit(instruction.row_mask, lane / 16) ||
      !test_bit(instruction.bank_mask, lane / 4 % 4)) {
    return std::nullopt;
  }
  return fetch_lane(wave, instruction, dpp_source(instruction.dpp_control, lane),
                    instruction.bound_control);
}

void execute_cross_lane(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  const auto source_in = [&](u32 lane) {
    return read_operand(wave, instruction, instruction.src[0], lane);
  };
  const u32 named_lane = read_operand(wave, instruction, instruction.src[1]) % wave.size;
  switch (instruction.opcode) {
    using enum isa::Opcode;
    case v_readfirstlane_b32:
      write_operand(wave, instruction.dst, source_in(std::countr_zero(wave.exec()) % kMaxLanes));
      break;
    case v_readlane_b32: write_operand(wave, instruction.dst, source_in(named_lane)); break;
    case v_writelane_b32: write_operand(wave, instruction.dst, source_in(0), named_lane); break;
    case ds_append:
    case ds_consume: count_lanes(machine, wave, instruction); break;
    default: {
      Lanes values = wave.vgprs[instruction.dst.index];
      wave.for_each_active_lane(
          [&](u32 lane) { values[lane] = shuffled_value(wave, instruction, lane); });
      wave.for_each_active_lane(
          [&](u32 lane) { wave.set_vgpr(instruction.dst.index, lane, values[lane]); });
    }
  }
}

}  // namespace relane::interp
