// The guest's sine and cosine count turns, and take any number of them. The host's count radians,
// and are promised to be good only within half a turn.
#pragma once

#include "ir/builder.hpp"
#include "relane/host.hpp"

namespace relane::ir {

/// Bits of the immediate of SinTurns and CosTurns.
/// The operand is at most 2^kFewTurnsLog2 in size, or a NaN.
inline constexpr u32 kFewTurns = 1 << 0;
/// The sine of -0 is +0.
inline constexpr u32 kLosesMinusZero = 1 << 1;

inline constexpr i32 kFewTurnsLog2 = 6;

/// A SinTurns or CosTurns, by the host's Sin or Cos.
Value in_radians(Builder& b, const Inst& function_of_turns, const Host& host);

}  // namespace relane::ir
