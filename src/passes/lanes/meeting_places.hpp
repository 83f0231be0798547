// Where lanes meet, they all have to enter the regions around that place together. This finds those
// regions, and the votes that decide them.
#pragma once

#include <span>

#include "analysis/truth.hpp"

namespace relane::passes {

struct MeetingRegions {
  /// Each Any in the condition of such a region, or of a region around such a vote.
  SmallVector<ir::Value> votes;
  SmallVector<ir::Value> loops;
};

/// A place that is itself an Any counts among the votes.
MeetingRegions find_meeting_regions(const ir::Function& wave, std::span<const ir::Value> places);

/// Makes lanes stay in each of `loops` until it ends. It works in place.
void hold_lanes_in_loops(ir::Function& wave, std::span<const ir::Value> loops);

}  // namespace relane::passes
