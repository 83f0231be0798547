// Which bytes of a wave's LDS each lane can reach, and so how little a lane's copy needs to hold.
#pragma once

#include <span>
#include <vector>

#include "ir/function.hpp"

namespace relane::analysis {

/// An access to LDS, at `stride * LaneId + constant + the terms`.
struct LdsAccess {
  struct Term {
    ir::Value value;
    u32 factor = 0;
  };

  ir::Value value;
  u32 stride = 0;
  u32 constant = 0;
  SmallVector<Term, 2> terms;
  /// No lane from this one on makes it.
  u32 lanes = 0;
  /// It touches no byte from here on.
  u64 end = 0;
  /// Likewise, with the lane's number left out of the address.
  u64 own_end = 0;
};

struct LdsLayout {
  /// In the function's order.
  std::vector<LdsAccess> accesses;
  /// No byte is touched by two lanes. A copy is then addressed without the lane's number.
  bool lanes_keep_apart = false;
  /// If not zero, memory is rows of this many bytes, of which each lane has `stride` in its column.
  u32 row_bytes = 0;
  /// What a copy must hold.
  u32 bytes = 0;
};

/// `size` is that of the wave's LDS, and `launched` the most lanes that the wave starts with.
LdsLayout find_lds_layout(const ir::Function& wave, u32 size, u32 launched);

}  // namespace relane::analysis
