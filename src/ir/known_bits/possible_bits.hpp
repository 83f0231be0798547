// All that is known of a value's bits is worked out in this folder, at three prices:
// - here, by a glance at the last few instructions, which is cheap enough for the builder;
// - in upper_bounds.hpp, the high bits, through branches and loops;
// - in alignment.hpp, the low bits, likewise.
#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// The general case of `possible_bits`.
u32 possible_bits_of_result(const Function& function, const Inst& inst, u32 depth);

/// Has every bit set that may be set in `value`.
inline u32 possible_bits(const Function& function, Value value, u32 depth = 3) {
  const Inst& inst = function[value];
  if (inst.op == Op::Const) return inst.imm;
  return depth == 0 ? ~0U : possible_bits_of_result(function, inst, depth);
}

/// No lane's number reaches this.
inline constexpr u32 kMostLanes = 128;

struct KnownBits {
  u32 ones;
  /// Includes `ones`.
  u32 possible;
};

/// Looks further than `possible_bits` through bitwise operations, and finds the bits that are sure
/// to be set too. `lanes` is a power of two above every LaneId.
KnownBits known_bits(const Function& function, Value value, u32 lanes = kMostLanes, u32 depth = 6);

/// Whether `value` is known to be a signed number of `width` bits, for a width of 1 to 32.
bool fits_signed(const Function& function, Value value, u32 width);

/// An older value that agrees with `value` in the bits of `mask`, or else `value`.
Value source_of_bits(const Function& function, Value value, u32 mask);

struct FieldSource {
  Value value;
  u32 first;
};

/// Follows `count` bits of `value`, from `first` up, back through shifts and insertions.
FieldSource source_of_field(const Function& function, Value value, u32 first, u32 count);

}  // namespace relane::ir
