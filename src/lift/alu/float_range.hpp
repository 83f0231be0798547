#pragma once

#include "ir/function.hpp"

namespace relane::lift {

/// What the last few instructions prove about an f32.
struct FloatRange {
  static constexpr i32 kUnbounded = 1 << 16;

  /// Unless it is a NaN, its magnitude is at most two to this power.
  i32 exponent = kUnbounded;
  bool may_be_negative = true;
  bool may_be_nan = true;

  bool bounded() const { return exponent < kUnbounded; }
};

/// The number of which `value` is the fraction as v_fract_f32 gives it; none if it is not.
ir::Value number_of_fraction(const ir::Function& function, ir::Value value);

FloatRange range_of_float(const ir::Function& function, ir::Value value, u32 depth = 4);

/// Whether arithmetic made the f32, so that it is no signalling NaN, even where a host's compiler
/// would drop that arithmetic as idle.
bool is_computed(const ir::Function& function, ir::Value value, u32 depth = 3);

}  // namespace relane::lift
