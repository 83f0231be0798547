// Plans which stretches of a wave's code become loops over its slots.
//
// A stretch lies between branches of the whole wave, and no lane in it needs another's result from
// it. What the wave shares is worked out before the loop. A value that enters or leaves a loop is
// spilled to a private array, where the loop can index it by slot.
#pragma once

#include <vector>

#include "analysis/uniformity.hpp"
#include "ir/liveness.hpp"
#include "passes/lanes/host_lanes.hpp"

namespace relane::passes {

/// Earlier passes make small regions on a lane's own condition. If `head` opens one, this is the
/// instruction after its results, and otherwise zero.
u32 end_of_divergent_region(const ir::Function& wave, const ir::Liveness& live,
                            const ir::ValueMap<analysis::Uniform>& uniformity, ir::Value head);

/// Whether `inst` only gathers operands for its user, so that it is made again and never spilled.
bool only_gathers(const ir::Inst& inst);

struct SlotLoops {
  struct Stretch {
    u32 first;
    u32 end;
  };
  struct Placement {
    static constexpr u32 kNotSpilled = ~0U;

    /// The loop that works it out, counting from 1.
    u32 loop = 0;
    /// That of its first dword.
    u32 spill_index = kNotSpilled;
    /// It is made in a loop, and code outside all loops wants it in every slot.
    bool is_reloaded = false;

    bool is_spilled() const { return spill_index != kNotSpilled; }
  };

  std::vector<Stretch> stretches;
  /// For each instruction; empty if there are no loops.
  std::vector<Placement> placements;
  u32 spill_dwords = 0;
};

SlotLoops plan_slot_loops(const ir::Function& wave, const ir::Liveness& live,
                          const ir::ValueMap<analysis::Uniform>& uniformity,
                          const WaveShape& shape);

}  // namespace relane::passes
