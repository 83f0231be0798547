// The proof behind the per-lane lowering. docs/per-lane-proof.md gives the argument, and the
// comments here and in proof/ name the section of it that each part carries out.
#pragma once

#include <optional>

#include "analysis/truth.hpp"
#include "ir/liveness.hpp"

namespace relane::analysis {

/// Why lanes have to run together.
struct Dependence {
  ir::Value cause;
  const char* reason;
};

/// What the lane run makes of operations that cross lanes.
enum class Lanes : u8 {
  /// It has none, but within a pixel's quad.
  Apart,
  /// It keeps them all, but for the votes that are not marked kVoteStays.
  MayMeet,
};

inline constexpr u8 kVoteStays = ir::kExact;

/// Under Lanes::MayMeet, whether the whole wave has to be at `inst` together.
inline bool is_meeting(const ir::Inst& inst) {
  if (inst.op == ir::Op::Any) return inst.flags == kVoteStays;
  return has(inst.op, ir::kCrossLane | ir::kSynchronises) || inst.op == ir::Op::Clock;
}

/// None if each lane of a function in its wave form has the same effects when it runs alone, as
/// separate_lanes makes it. In a pixel shader a lane may still rely on its quad.
/// `truth` is the function's, of which the lifter has worked out most.
std::optional<Dependence> find_dependence(const ir::Function& function, const ir::Liveness& live,
                                          Truth& truth, Lanes lanes = Lanes::Apart);

}  // namespace relane::analysis
