#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// Nonzero for each instruction that an effect depends on. A region with nothing live in it, and no
/// live result, is dead with all its markers.
using Liveness = ValueMap<u8>;

Liveness find_live(const Function& function);

/// Takes everything for live, which is cheaper where little is dead and that does no harm.
inline Liveness all_live(const Function& function) { return Liveness(function, 1); }

}  // namespace relane::ir
