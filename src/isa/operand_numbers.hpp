#pragma once

#include "support/bits.hpp"

// What the numbers in an encoding's source fields stand for, beyond the scalar registers.
namespace relane::isa {

inline constexpr u32 kNullOperand = 125;
inline constexpr u32 kInlineZero = 128;
inline constexpr u32 kInlineSixtyFour = 192;
inline constexpr u32 kInlineMinusSixteen = 208;
inline constexpr u32 kDpp8Operand = 233;
inline constexpr u32 kDpp8FetchInactiveOperand = 234;
inline constexpr u32 kSharedBaseOperand = 235;
inline constexpr u32 kFirstInlineFloat = 240;
inline constexpr u32 kInlineInverseTwoPi = 248;
inline constexpr u32 kSdwaOperand = 249;
inline constexpr u32 kDppOperand = 250;
inline constexpr u32 kVccZeroOperand = 251;
inline constexpr u32 kExecZeroOperand = 252;
inline constexpr u32 kSccOperand = 253;
inline constexpr u32 kLdsDirectOperand = 254;
inline constexpr u32 kLiteralOperand = 255;
inline constexpr u32 kFirstVgprOperand = 256;

constexpr i32 inline_integer(u32 number) {
  return static_cast<i32>(number <= kInlineSixtyFour ? number - kInlineZero
                                                     : kInlineSixtyFour - number);
}

}  // namespace relane::isa
