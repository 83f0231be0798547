#pragma once

#include <bit>

#include "isa/opcodes.hpp"
#include "support/bits.hpp"

// Integer operations that the scalar, vector and memory units share.
namespace relane::interp {

/// In bits. A packed type counts as one of its halves.
constexpr u32 width_of(isa::Type type) {
  if (isa::is_16_bit(type) || isa::is_packed(type)) return 16;
  return isa::is_64_bit(type) ? 64 : 32;
}

/// For a width of 1 to 64, as is the next.
constexpr u64 truncate(u64 value, u32 width) { return value & (~u64{0} >> (64 - width)); }

constexpr i64 to_signed(u64 value, u32 width) {
  return static_cast<i64>(value << (64 - width)) >> (64 - width);
}

/// `bits` as a number of that type.
constexpr __int128_t integer_value(u64 bits, isa::Type type) {
  if (isa::is_signed(type)) return to_signed(bits, width_of(type));
  return truncate(bits, width_of(type));
}

constexpr u64 reverse_bits(u64 value, u32 width) {
  u64 reversed = 0;
  for (u32 i = 0; i < width; ++i) reversed = reversed << 1 | u64{test_bit(value, i)};
  return reversed;
}

/// The searches give -1 when they find nothing.
constexpr i64 first_one_from_low(u64 value) { return value == 0 ? -1 : std::countr_zero(value); }

constexpr i64 first_one_from_high(u64 value, u32 width) {
  const u64 bits = value << (64 - width);
  return bits == 0 ? -1 : std::countl_zero(bits);
}

constexpr i64 first_unlike_sign(u64 value, u32 width) {
  return first_one_from_high(test_bit(value, width - 1) ? ~value : value, width);
}

/// Whether a comparison holds. Numbers that are neither less, equal nor greater are unordered.
template <typename Number>
constexpr bool holds(isa::Condition condition, Number a, Number b) {
  const u32 outcome = a < b ? 0 : a == b ? 1 : a > b ? 2 : 3;
  return test_bit(static_cast<u32>(condition), outcome);
}

}  // namespace relane::interp
