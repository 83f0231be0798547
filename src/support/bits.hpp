#pragma once

#include <cstddef>
#include <cstdint>

namespace relane {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

/// The low `width` bits set, for a width of 0 to 32.
constexpr u32 low_mask(u32 width) { return static_cast<u32>((u64{1} << width) - 1); }

/// `width` bits of `word`, from bit `first` up.
constexpr u32 bit_field(u64 word, u32 first, u32 width) {
  return static_cast<u32>(word >> first) & low_mask(width);
}

constexpr bool test_bit(u64 word, u32 index) { return ((word >> index) & 1) != 0; }

/// The low `width` bits of `value` as a signed number, for a width of 1 to 32.
constexpr i32 sign_extend(u32 value, u32 width) {
  return static_cast<i32>(value << (32 - width)) >> (32 - width);
}

constexpr u32 low_half(u64 value) { return static_cast<u32>(value); }
constexpr u32 high_half(u64 value) { return static_cast<u32>(value >> 32); }
constexpr u64 join_halves(u32 low, u32 high) { return (u64{high} << 32) | low; }

template <typename T>
constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename T>
constexpr T align_up(T value, T alignment) {
  return divide_up(value, alignment) * alignment;
}

}  // namespace relane
