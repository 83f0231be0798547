// Makes a compute shader log the result of each instruction, so that `relane check` can find the
// first one that differs from the interpreter's.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/instruction.hpp"
#include "support/bits.hpp"

namespace relane::inspect {

/// One dword of a result, in one lane that EXEC enables after the instruction.
struct ProbeEntry {
  static constexpr u32 kThreadsInGroup = 1024;

  u32 offset = 0;
  /// kThreadsInGroup times the workgroup's number from `Probe::first_group`, plus the thread's.
  u32 thread = 0;
  /// 0 if `value` is the dword. Reading a mask as a number would rule out the per-lane lowering, so
  /// for a mask it is 1 or 2, for the half of the wave that the register holds, and `value` is the
  /// lane's bit.
  u32 mask_half = 0;
  u32 value = 0;
};

struct Probe {
  /// In guest memory: a count of entries in the space of one, then room for `capacity` of them.
  u64 address = 0;
  u32 capacity = 0;
  /// The workgroups that log, numbered x first.
  u32 first_group = 0;
  u32 group_count = 0;
  /// Reading a scalar that nothing else reads can change the lowering.
  bool scalars = true;
  /// If there are any, only these instructions log. They are in order.
  std::vector<u32> offsets;

  /// Whether each dword of the instruction's `dst`, and then of its `sdst`, is logged.
  bool logs(const isa::Instruction& instruction) const {
    if (!offsets.empty() && !std::ranges::binary_search(offsets, instruction.offset)) return false;
    const isa::Family family = instruction.info().family;
    if (family == isa::Family::Control || family == isa::Family::System) return false;
    // This would make vectors of the scalars that are spilled into lanes.
    if (instruction.opcode == isa::Opcode::v_writelane_b32) return false;
    return scalars || !instruction.dst.is_sgpr();
  }
};

}  // namespace relane::inspect
