// Loop counters that take few values, such as the halving step of a reduction.
#pragma once

#include "ir/function.hpp"

namespace relane::analysis {

/// Enough for a shift through all 32 bits.
inline constexpr size_t kMostCounterValues = 34;

/// A LoopPhi that `value` is worked out from by a short expression, if there is one.
ir::Value find_counter(const ir::Function& function, ir::Value value);

/// Every value that `counter` can have, and perhaps more. Empty if they are many or not known.
SmallVector<u32> values_of_counter(const ir::Function& function, ir::Value counter);

}  // namespace relane::analysis
