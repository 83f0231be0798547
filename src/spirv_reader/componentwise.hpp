#pragma once

#include "spirv_reader/context.hpp"

namespace relane::spirv_reader {

/// One component of each operand.
using Arguments = std::array<Value, 4>;

/// Gives `compute(arguments)` for each of `count` components, or nothing if it gives nothing.
template <typename Compute>
Values map_components(Context& c, std::span<const Id> operands, size_t count,
                      const Compute& compute) {
  std::array<Values, 4> all;
  for (size_t i = 0; i < all.size(); ++i) {
    all[i] = i < operands.size() ? c.values(operands[i], count) : Values(count);
  }
  Values results;
  for (size_t i = 0; i < count; ++i) {
    const Value result = compute(Arguments{all[0][i], all[1][i], all[2][i], all[3][i]});
    if (!result) return {};
    results.push_back(result);
  }
  return results;
}

}  // namespace relane::spirv_reader
