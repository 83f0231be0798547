// How much of everything a draw needs. The shaders work out the same from these numbers.
#pragma once

#include <vector>

#include "isa/launch/primitives.hpp"
#include "relane/program.hpp"

namespace relane::routes {

/// How a topology cuts a run of vertices into primitives.
struct Assembly {
  /// The vertices of the first, and how many more each further one takes.
  u32 first = 1;
  u32 step = 1;
  /// Two where each is a pair of triangles.
  u32 pieces = 1;
  /// One for the line that closes a loop.
  u32 extra = 0;

  static Assembly of(isa::PrimitiveType type, u32 patch_size);
  u64 count(u32 vertices) const {
    return vertices < first ? 0 : (u64{vertices - first} / step + 1) * pieces + extra;
  }
};

/// From a count of primitives to one of workgroups, vertices or records.
struct Scale {
  u32 multiplier = 1;
  u32 divisor = 1;
  /// Applied after rounding up.
  u32 factor = 1;

  u64 of(u64 primitives) const { return divide_up<u64>(primitives * multiplier, divisor) * factor; }
};

/// Past this many workgroups, a dispatch takes further rows.
inline constexpr u32 kGroupsInRow = 32768;
/// Of a pass whose threads are each a wave.
inline constexpr u32 kLoneLanesInGroup = 64;

/// The rings hold a header, the strips if indices restart them, a block for each hull workgroup,
/// and then records to the end.
inline constexpr u32 kTotalsOffset = isa::kStreamCount * sizeof(StreamCounts);
inline constexpr u32 kCommandsOffset = 64;
inline constexpr u32 kCommandBytes = 16;
inline constexpr u32 kHeaderBytes = 256;
/// There is one for each index and one to start with, and the last has an end.
inline constexpr u32 kStripBytes = 8;
inline constexpr u32 kSpareStrips = 2;

struct Sizes {
  Assembly assembly;
  bool has_rings = false;
  /// Then the counts here are the most that there may be.
  bool restarts = false;
  /// Zero without tessellation.
  u32 patches_in_group = 0;
  u32 block_bytes = 0;
  /// The most primitives of a patch, and the most by which a block's are padded.
  u32 most_tessellated = 0;
  u32 padding = 0;
  /// From the primitives after any tessellation.
  Scale records;
  u32 record_bytes = 0;
  /// By pass, from the draw's primitives.
  std::vector<Scale> passes;
  /// How much of a dispatch's dimensions one workgroup takes.
  std::array<u32, 3> dimensions_of_group{1, 1, 1};

  std::array<u32, 3> of_pass(const Pass& pass, u32 index, const Draw& draw) const;
  u64 of_rings(const Draw& draw) const;
};

}  // namespace relane::routes
