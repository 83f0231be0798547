#pragma once

#include <span>

#include "ir/builder.hpp"
#include "relane/host.hpp"

namespace relane::passes {

/// How a guest wave lies on host invocations: lane `slot * width + i` is slot `slot` of invocation
/// `i`.
struct WaveShape {
  ir::Grouping grouping;
  u32 wave_size;
  /// How many invocations share a wave: a subgroup's, a quad's, or one.
  u32 width;
  /// More than `width` where the host's subgroup is wider than the wave; the rest then idle.
  u32 invocations;
  /// Past this many instructions, a wave of four slots or more is better off with loops over them.
  u32 most_unrolled = ~0U;
  bool has_unbounded_loops = false;
  bool has_quads = false;

  static WaveShape choose(const ir::Header& header, const Host& host, u32 most_unrolled = ~0U);
  u32 slots() const { return wave_size / width; }
};

/// The host values of one guest value, by slot. The last stands for all later slots too.
class Slots {
 public:
  explicit Slots(std::span<const ir::Value> values) : values_(values) {}

  ir::Value operator[](u32 slot) const {
    return values_[std::min<size_t>(slot, values_.size() - 1)];
  }
  std::span<const ir::Value> distinct() const { return values_; }

 private:
  std::span<const ir::Value> values_;
};

/// Builds the guest's cross-lane operations from the host's.
class HostLanes {
 public:
  HostLanes(ir::Builder& builder, const WaveShape& shape) : b_(builder), shape_(shape) {}

  /// False in the idle invocations of a wide subgroup.
  ir::Value is_used();
  ir::Value lane(u32 slot);
  ir::Value lane_bit(ir::Value low, ir::Value high, u32 slot);
  /// The same, for a slot that is known only at run time.
  ir::Value lane(ir::Value slot);
  ir::Value lane_bit(ir::Value low, ir::Value high, ir::Value slot);

  ir::Value any(Slots mask);
  ir::Value ballot(Slots mask, u32 half);
  ir::Value first_lane(Slots mask);
  /// `lane` is the same in all invocations.
  ir::Value read_lane(Slots values, ir::Value lane);
  ir::Value shuffle(Slots values, ir::Value lane);
  /// In a subgroup: each lane reads the one whose number differs from its own by `distance`'s bits.
  ir::Value swap_lanes(Slots values, u32 distance, u32 slot);
  /// `op` is QuadRead or QuadSwap.
  ir::Value move_in_quad(ir::Op op, u32 imm, Slots values, u32 slot);
  ir::Value any_in_quad(Slots mask, u32 slot);
  /// These need a subgroup with arithmetic and no idle invocations. `before` is the scan of
  /// the previous slot.
  ir::Value reduce(ir::Op op, Slots values);
  ir::Value scan(ir::Op op, ir::Value value, ir::Value before);

 private:
  ir::Value invocation();
  ir::Value host_ballot(ir::Value mask, u32 half);
  ir::Value host_shuffle(ir::Value value, ir::Value lane);
  template <typename Read>
  ir::Value choose_slot(Slots values, ir::Value lane, Read read);

  ir::Builder& b_;
  WaveShape shape_;
};

}  // namespace relane::passes
