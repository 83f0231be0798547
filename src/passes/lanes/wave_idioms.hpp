// The expressions by which compiled code finds and counts the lanes of a mask, as the lifter
// leaves them.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

/// The ReadFirst, if `value` is a v_readfirstlane_b32 with its case for an empty EXEC. Otherwise
/// `value` itself.
ir::Value first_lane_read_in(const ir::Function& function, ir::Value value);

/// The mask whose lanes `count` counts, or none. The second counts those below each lane's own.
ir::Value mask_counted_by(const ir::Function& function, ir::Value count);
ir::Value mask_counted_below_by(const ir::Function& function, ir::Value count);

/// The mask of which `lane` is the lowest lane's number, or the highest's; or none.
ir::Value mask_whose_first_is(const ir::Function& function, ir::Value lane);
ir::Value mask_whose_last_is(const ir::Function& function, ir::Value lane);

/// The mask among whose lanes `test` holds for the first alone, or none. It is the constant true if
/// the test is for lane 0.
ir::Value mask_elected_from(const ir::Function& function, ir::Value test);

}  // namespace relane::passes
