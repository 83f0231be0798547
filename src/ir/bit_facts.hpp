// What a glance at the last few instructions tells about the bits of a B32 value.
#pragma once

#include "ir/function.hpp"

namespace relane::ir {

/// Has every bit set that may be set in `value`.
u32 possible_bits(const Function& function, Value value, u32 depth = 3);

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
