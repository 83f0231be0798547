#pragma once

#include "ir/function.hpp"

namespace relane::analysis {

/// The most that each B32 value can be, as an unsigned number.
ir::ValueMap<u32> find_upper_bounds(const ir::Function& function);

}  // namespace relane::analysis
