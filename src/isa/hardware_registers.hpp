// The registers that s_getreg_b32 and s_setreg_b32 name, and what a wave finds in them on a host.
#pragma once

#include <algorithm>
#include <optional>

#include "isa/instruction.hpp"
#include "isa/launch/launch.hpp"

namespace relane::isa {

enum class HardwareRegister : u32 {
  Mode = 1,
  Status = 2,
  TrapStatus = 3,
  Id = 4,
  GprAllocation = 5,
  LdsAllocation = 6,
  /// The counts of accesses that are under way.
  Counters = 7,
  MemoryBases = 15,
  FlatScratchLow = 20,
  FlatScratchHigh = 21,
  Id1 = 23,
  Id2 = 24,
  Cycles = 29,
};

struct RegisterField {
  explicit RegisterField(const Instruction& instruction)
      : name{bit_field(instruction.immediate, 0, 6)},
        first(bit_field(instruction.immediate, 6, 5)),
        width(std::min(bit_field(instruction.immediate, 11, 5) + 1, 32 - first)) {}

  u32 mask() const { return low_mask(width) << first; }

  HardwareRegister name;
  u32 first;
  u32 width;
};

/// MODE's top four bits.
inline constexpr u32 kVectorSkipBit = 28;
inline constexpr u32 kForkDepthShift = 29;

/// STATUS's bits that change as the wave runs.
inline constexpr u32 kStatusScc = 1U << 0;
inline constexpr u32 kStatusExecZero = 1U << 9;
inline constexpr u32 kStatusVccZero = 1U << 10;
inline constexpr u32 kCycleBits = 20;

/// Where a register says which slot of the GPU a wave has. Each field has a digit of that slot's
/// number: the SIMD's is the lowest, then the wave's within it, and then the compute unit's.
struct SlotFields {
  static constexpr u32 kSimdBits = 2;
  static constexpr u32 kWaveBits = 3;
  static constexpr u32 kUnitBits = 2;

  u32 simd = 0;
  u32 unit = 0;
};

inline std::optional<SlotFields> slot_fields(HardwareRegister name, const Traits& traits) {
  if (name == HardwareRegister::Id && !traits.splits_hardware_id) return SlotFields{4, 8};
  if (name == HardwareRegister::Id1 && traits.splits_hardware_id) return SlotFields{8, 10};
  return std::nullopt;
}

/// Of a register that no instruction can set, the bits that are the same for every wave. Each wave
/// has the first of the registers and of LDS, and its accesses are complete at once.
inline std::optional<u32> fixed_bits(HardwareRegister name, const Launch& launch) {
  constexpr u32 kHasHandler = 1U << 6, kInGroup = 1U << 11, kValid = 1U << 16;
  constexpr u32 kLdsUnit = 256;
  const Traits& traits = traits_of(launch.arch);
  const auto zero_if = [](bool exists) { return exists ? std::optional(0U) : std::nullopt; };
  switch (name) {
    case HardwareRegister::Status:
      return kValid | (launch.has_trap_handler ? kHasHandler : 0) |
             (launch.waves_per_group() > 1 ? kInGroup : 0);
    case HardwareRegister::GprAllocation: return launch.vgpr_blocks << 8;
    case HardwareRegister::LdsAllocation:
      return align_up(launch.lds_bytes, kLdsGranule) / kLdsUnit << 12;
    case HardwareRegister::Counters: return 0;
    case HardwareRegister::MemoryBases:
      if (!traits.has_memory_bases) return std::nullopt;
      return traits.apertures.memory_bases();
    case HardwareRegister::Id: return zero_if(!traits.splits_hardware_id);
    case HardwareRegister::Id1:
    case HardwareRegister::Id2: return zero_if(traits.splits_hardware_id);
    case HardwareRegister::Cycles: return zero_if(traits.has_cycle_counter);
    default: return std::nullopt;
  }
}

/// What ds_ordered_count's two offsets say.
struct OrderedCount {
  enum class Operation : u32 { Add, Swap };

  explicit OrderedCount(const Instruction& instruction)
      : offset(bit_field(instruction.immediate, 2, 6) * 4),
        operation{bit_field(instruction.immediate, 12, 2)},
        counters(instruction.traits().counts_in_several_lanes
                     ? bit_field(instruction.immediate, 14, 2) + 1
                     : 1) {}

  /// From the base in M0.
  u32 offset;
  Operation operation;
  /// One for each lane from the first active one on.
  u32 counters;
};

}  // namespace relane::isa
