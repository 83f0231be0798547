// Compares two accesses to a data share thread by thread. That settles tiles, swizzles and
// butterflies, whose addresses are no multiple of an id.
#pragma once

#include <span>

#include "analysis/lane_address.hpp"
#include "analysis/loop_counters.hpp"
#include "analysis/thread_values.hpp"

namespace relane::analysis {

class ShareTrial {
 public:
  struct Access {
    const LaneAddress& address;
    u32 bytes;
    /// A lane makes it only if these hold.
    std::span<const ir::Value> conditions;
  };

  /// `addresses` must know the function's uniformity.
  ShareTrial(const ir::Function& function, const LaneAddresses& addresses);

  /// Whether a byte that one lane touches by `a` may be one that another of its wave touches by
  /// `b`. All trials share one allowance, past which the answer is yes. No access reaches a byte
  /// from `limit` on.
  bool lanes_may_meet(const Access& a, const Access& b, bool same_trip, u32 limit);

 private:
  using Block = ThreadValues::Block;

  /// An access, less the terms that are not known for each thread.
  struct Side {
    struct Part {
      const Block* row;
      u32 factor;
    };
    struct Condition {
      const Block* row;
    };

    SmallVector<Part, 10> parts;
    SmallVector<Condition, 8> conditions;
    u32 constant = 0;
    u32 bytes = 0;
  };
  /// What the two sides of a trial share.
  struct Frame {
    /// The terms that were left out move one access against the other by a multiple of this.
    u64 period = u64{1} << 32;
    /// The limit, if no term was left out.
    u32 limit = ~0U;
  };

  /// Each of its values is tried in turn.
  struct Counter {
    ir::Value phi;
    std::array<u32, kMostCounterValues> values;
    u32 count;
  };

  bool cancels(const LaneAddress::Term& term, const Access& other, bool same_trip) const;
  void add_counters(const Access& own, const Access& other,
                    SmallVector<Counter, 2>& counters) const;
  void add_conditions(Side& side, ir::Value condition, u32 depth);
  Side side_of(const Access& own, const Access& other, bool same_trip, Frame& frame);
  u64 place_block(const Side& side, const LaneAddress& address, u32 block, u32 limit,
                  Block& places);
  bool meet_now(const Access& a, const Access& b, bool same_trip, u32 limit);
  bool meet_in_wave(const std::array<Block, 2>& places, const std::array<u64, 2>& lanes,
                    const std::array<u32, 2>& bytes, u64 period);

  const ir::Function& function_;
  const LaneAddresses& addresses_;
  ThreadValues values_;
  /// Each id of LaneAddress::Strides, for each block.
  SmallVector<std::array<Block, 4>, 1> ids_;
  /// For each cell of the share: a stamp, and which lane touches it.
  SmallVector<u32, 1> owners_;
  u32 stamp_ = 0;
  u32 blocks_compared_ = 0;
};

}  // namespace relane::analysis
