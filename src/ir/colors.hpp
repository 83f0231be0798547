// The guest truncates a colour to an f16 on its way out, and the host takes an f32. Only as much of
// that rounding is kept as the target can show and the host does not do itself.
#pragma once

#include "ir/builder.hpp"
#include "relane/host.hpp"

namespace relane::ir {

/// Bits of the immediate of TruncatedColor.
/// The target holds numbers from 0 to 1, in steps too coarse to show an f16 denormal.
inline constexpr u32 kCoarseTarget = 1 << 0;
/// Every AMD driver feeds a target of that format with f16s.
inline constexpr u32 kTargetTakesHalves = 1 << 1;
/// The colour is no signalling NaN.
inline constexpr u32 kQuietColor = 1 << 2;
/// It is a NaN, or no larger than the largest f16.
inline constexpr u32 kSmallColor = 1 << 3;

/// What to store for a TruncatedColor.
Value color_for_host(Builder& b, const Inst& color, const Host& host);

}  // namespace relane::ir
