#pragma once

#include "isa/descriptors/formats.hpp"
#include "support/bits.hpp"

// Between the components of a formatted element and what registers hold: an integer for Uint and
// Sint, otherwise a float. Both are `register_width` bits wide, 32 or for d16, 16.
namespace relane::interp {

u32 decode_component(u32 bits, u32 width, isa::NumberFormat format, u32 register_width = 32);
/// Rounds to nearest even, and saturates.
u32 encode_component(u32 value, u32 width, isa::NumberFormat format, u32 register_width = 32);
/// As buffer accesses do them: floats are truncated, and a norm's ties go away from zero.
u32 decode_buffer_component(u32 bits, u32 width, isa::NumberFormat format, u32 register_width);
u32 encode_buffer_component(u32 value, u32 width, isa::NumberFormat format, u32 register_width);
u32 component_one(isa::NumberFormat format, u32 register_width = 32);

}  // namespace relane::interp
