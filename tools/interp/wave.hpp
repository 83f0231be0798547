#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "interp/rings.hpp"
#include "isa/launch/register_files.hpp"
#include "isa/traits.hpp"
#include "support/bits.hpp"

namespace relane::interp {

constexpr u32 kMaxLanes = 64;

/// One vector register.
using Lanes = std::array<u32, kMaxLanes>;

enum class WaveStatus { Running, AtBarrier, Ended };

/// Everything that belongs to one wave. Registers start at zero.
struct Wave {
  /// The special scalar registers, by the number that names them in an instruction.
  static constexpr u32 kVcc = 106;
  static constexpr u32 kM0 = 124;
  static constexpr u32 kExec = 126;

  /// 32 or 64 lanes.
  u32 size = 64;
  WaveStatus status = WaveStatus::Running;
  /// The guest address of the next instruction.
  u64 pc = 0;
  std::array<u32, 128> sgprs{};
  /// `vgprs[register][lane]`
  std::vector<Lanes> vgprs = std::vector<Lanes>(256);
  isa::RegisterFiles files;
  /// From this VGPR on, lane n and lane n + 32 are one register.
  u32 first_shared_vgpr = ~0U;
  isa::Apertures apertures;
  bool scc = false;
  /// The MODE hardware register.
  u32 mode = 0;
  /// FLAT_SCRATCH, where it is a hardware register.
  std::array<u32, 2> flat_scratch{};
  /// Each lane's private memory in turn.
  std::vector<std::byte> scratch;
  RingMarks ring_marks;

  /// Which wave of which workgroup this is.
  std::array<u32, 3> group_id{};
  u32 index_in_group = 0;
  u32 group_number = 0;
  /// What the `lds_direct` operand reads, for the instruction that is running.
  u32 lds_direct = 0;

  /// The lane mask that starts at an SGPR: one register in wave32, two in wave64.
  u64 mask(u32 first) const {
    return size == 32 ? sgprs[first] : join_halves(sgprs[first], sgprs[first + 1]);
  }
  void set_mask(u32 first, u64 lanes) {
    sgprs[first] = low_half(lanes);
    if (size == 64) sgprs[first + 1] = high_half(lanes);
  }

  void set_vgpr(u32 index, u32 lane, u32 value) {
    vgprs[index][lane] = value;
    if (index >= first_shared_vgpr) vgprs[index][lane ^ 32] = value;
  }

  u64 exec() const { return mask(kExec); }
  u64 vcc() const { return mask(kVcc); }
  u32 m0() const { return sgprs[kM0]; }
  bool is_active(u32 lane) const { return test_bit(exec(), lane); }

  /// Calls `visit(lane)` for each lane that EXEC enables, lowest first.
  template <typename Visit>
  void for_each_active_lane(Visit visit) const {
    const u64 active = exec();
    for (u32 lane = 0; lane < size; ++lane) {
      if (test_bit(active, lane)) visit(lane);
    }
  }
};

}  // namespace relane::interp
