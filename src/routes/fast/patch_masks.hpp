// Works out the masks of a hull shader that runs for one patch.
//
// Requires: the wave form, of a workgroup of at most one wave.
// Guarantees: the same results. A vote that some thread is sure to win is true, and a mask that
// holds only launched lanes says so. Merged code makes EXEC from its counts of threads, and without
// these facts the per-lane proof would find effects in the other lanes.
//
//     Any (LaneId < 3)      becomes      true
#pragma once

#include "ir/function.hpp"

namespace relane::routes {

ir::Function settle_patch_masks(const ir::Function& wave);

}  // namespace relane::routes
