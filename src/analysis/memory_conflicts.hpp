// Which accesses to buffers, pointers and images may pass data between the lanes of a wave.
#pragma once

#include <optional>
#include <span>

#include "analysis/lane_address.hpp"
#include "ir/access.hpp"
#include "ir/liveness.hpp"

namespace relane::analysis {

enum class MemoryKind : u8 { None, Buffer, Pointer, Image, Fence };

/// Of a specialised function's instruction: None unless it is a Fence or reaches memory that the
/// shader could write.
MemoryKind memory_kind(const ir::Function& function, const ir::Inst& inst);

/// An access that is out of range is sent to an offset that no buffer has. This is where it goes
/// otherwise.
ir::Value without_bounds_check(const ir::Function& function, ir::Value offset);
/// Of a load, a store or an atomic.
u32 bytes_of(const ir::Function& function, const ir::Inst& inst);

/// The base values that a pointer's high half is a sum of. The unused entries are zero.
using PointerRoots = std::array<u64, 4>;
PointerRoots roots_of(const ir::Function& function, ir::Value pointer);
/// Whether each has a root that the other lacks, so that neither is an offset from the other.
bool are_distinct(const PointerRoots& a, const PointerRoots& b);

struct MemoryAccess {
  ir::Value value;
  MemoryKind kind = MemoryKind::None;
  bool reads = false;
  bool writes = false;
  bool is_atomic = false;
  /// Another buffer or a pointer may reach the same bytes.
  bool aliased = false;
  /// It may be a flag that tells other waves about this wave's memory.
  bool signals = false;
  /// Set for an atomic that commutes with others of its operation, and whose result is unused.
  std::optional<ir::AtomicOp> commuting;
  /// A buffer's number, or an image's binding.
  u32 resource = 0;
  PointerRoots roots{};
  /// An offset, the low half of a pointer, or an image's coordinates.
  std::array<LaneAddress, 3> place{};
  u32 bytes = 0;
  /// Its predicate, the innermost branch around it, and any condition on it that only one lane of a
  /// wave meets.
  ir::Value predicate;
  ir::Value branch;
  ir::Value lone_lane;
  /// How many waits come before it, and whether a loop around it holds one.
  u32 waits = 0;
  bool loop_waits = false;
};

class MemoryConflicts {
 public:
  using Access = MemoryAccess;

  MemoryConflicts(const ir::Function& function, const ir::Liveness& live,
                  const ir::ValueMap<Uniform>& uniformity);

  /// None for any other instruction. `conditions` are known to hold where it stands.
  std::optional<MemoryAccess> describe(ir::Value value,
                                       std::span<const ir::Value> conditions) const;
  /// Whether `b` must wait for `a` in the other lanes of its wave.
  bool may_conflict(const MemoryAccess& a, const MemoryAccess& b, bool same_trip) const {
    // Most pairs are two loads, or in two buffers.
    const bool are_plainly_apart =
        a.kind == MemoryKind::Buffer && b.kind == MemoryKind::Buffer &&
        ((!a.writes && !b.writes) || (a.resource != b.resource && !(a.aliased && b.aliased)));
    return !are_plainly_apart && may_meet(a, b, same_trip);
  }
  static bool only_reads(const MemoryAccess& access) {
    return !access.writes && access.kind != MemoryKind::Fence;
  }
  static bool is_ordered_by(const ir::Inst& barrier) {
    return barrier.imm != ir::kOrdersSharedOnly;
  }

 private:
  bool may_meet(const MemoryAccess& a, const MemoryAccess& b, bool same_trip) const;
  void place_access(MemoryAccess& access) const;
  void count_waits(MemoryAccess& access) const;
  bool conflict_in_one_resource(const MemoryAccess& a, const MemoryAccess& b, bool same_trip,
                                bool waited) const;
  bool lie_apart(const MemoryAccess& a, const MemoryAccess& b, bool same_trip) const;

  const ir::Function& function_;
  LaneAddresses addresses_;
  ir::ValueMap<u8> used_;
  bool one_wave_;
  /// The ids of the waits and fences, and of the markers of the outermost loops.
  SmallVector<u32> waits_;
  SmallVector<u32> loop_ends_;
};

}  // namespace relane::analysis
