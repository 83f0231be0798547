// Drops the guards of a pixel shader that only spare work that nobody sees, and so cost more than
// they save.
//
// Requires: a specialised function whose memory has not been confined yet.
// Guarantees: a helper lane makes the loads that can do no harm. An output that is stored in one
// place is stored by every lane, since it would otherwise be undefined.
//
//     ImageLoad (Not IsHelper) image at      becomes      ImageLoad true image at
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

void unguard_pixels(ir::Function& function);

}  // namespace relane::passes
