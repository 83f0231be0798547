#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// Nonzero for each instruction that an effect depends on. A region with nothing live in it, and no
/// live result, is dead with all its markers.
using Liveness = ValueMap<u8>;

Liveness find_live(const Function& function);

}  // namespace relane::ir
