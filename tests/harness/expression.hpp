#pragma once

#include <span>
#include <string_view>

#include "relane/error.hpp"
#include "support/bits.hpp"

namespace relane::test {

struct Variable {
  std::string_view name;
  u64 value = 0;
};

/// Evaluates C's operators on 64-bit integers, with `min`, `max`, `popcount` and `[a, b, c][i]`,
/// whose index wraps around. A number with a decimal point stands for its f32 bits.
Result<u64> evaluate(std::string_view expression, std::span<const Variable> variables);

}  // namespace relane::test
