// No AMD GPU divides integers. Compilers estimate the divisor's reciprocal, improve it once, and
// correct the quotient twice. Once the whole is known, its first step need not be the guest's.
#pragma once

#include "ir/function.hpp"

namespace relane::passes {

struct IntegerDivision {
  ir::Value dividend;
  ir::Value divisor;
  bool gives_remainder = false;
};

/// The unsigned division whose last step is `value`. Its divisor is none if there is none.
IntegerDivision division_ending_in(const ir::Function& function, ir::Value value);

}  // namespace relane::passes
