// A register keeps whatever it held on the paths that don't need it, and so a phi or a select may
// have a side that nothing sees. Whole chains of flags hang from such sides.
//
// Requires: the lane form.
// Guarantees: the same effects.
//
//     if c { x = ... }   p = Phi x stale   q = And c p      has      p = Phi x false
#pragma once

#include "analysis/truth.hpp"

namespace relane::passes {

/// `truth` is the function's.
ir::Function drop_unseen_sides(ir::Function lane, analysis::Truth& truth);

}  // namespace relane::passes
