// A loop's phis and results are each a free variable of `Truth`, which loses what they have to do
// with each other. See "A second attempt" in docs/per-lane-proof.md.
#pragma once

#include <optional>

#include "analysis/independence.hpp"

namespace relane::analysis {

struct LoopRelations {
  /// What holds of a loop's results in the lane run alone.
  struct LaneFact {
    ir::Value end_loop;
    Bdd holds;
  };

  /// The function's formulas again, with what holds in both runs built in.
  Truth truth;
  /// In the order of the code.
  SmallVector<LaneFact> lane_facts;
};

/// None if there are no such relations.
std::optional<LoopRelations> relate_loop_flags(const ir::Function& function,
                                               const ir::Liveness& live, Truth& truth, Lanes lanes);

}  // namespace relane::analysis
