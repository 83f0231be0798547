#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// The most that each B32 value can be, as an unsigned number.
ValueMap<u32> find_upper_bounds(const Function& function);

}  // namespace relane::ir
