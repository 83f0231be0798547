// Separate lanes can meet only where the whole workgroup is. In the lane form a WaveBarrier is a
// barrier that may stand elsewhere, and this if-converts the regions around it.
//
// Requires: a specialised function, since descriptors can't be traced through predicated loads.
// Guarantees: in the lane form, no WaveBarrier, and the whole workgroup reaches each Barrier.
//
//     if c { x = Load; WaveBarrier; Store x }      becomes      x = Load c; Barrier; Store c x
#pragma once

#include "analysis/truth.hpp"

namespace relane::passes {

/// Whether a wave that passes a barrier by is sure to meet no other, as after an early return.
/// Hardware pairs barriers by count, and only then is that the same as pairing them by place.
bool barriers_pair_by_place(const ir::Function& wave, analysis::Truth& truth);

/// Leaves the guest's own barriers to converge_barriers. It works in place.
void defer_barriers(ir::Function& lane);

ir::Function converge_barriers(ir::Function function);

}  // namespace relane::passes
