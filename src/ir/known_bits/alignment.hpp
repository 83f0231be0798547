#pragma once

#include <algorithm>
#include <bit>

#include "ir/function.hpp"

namespace relane::ir {

/// What is known of a number's low bits: it is `offset` more than a multiple of `multiple()`.
struct Alignment {
  static constexpr u32 kMostBits = 7;

  u8 bits = 0;
  u8 offset = 0;

  /// The low `count` bits are those of `value`.
  static constexpr Alignment of(u32 value, u32 count = kMostBits) {
    count = std::min(count, kMostBits);
    return {static_cast<u8>(count), static_cast<u8>(value & low_mask(count))};
  }

  constexpr u32 multiple() const { return 1U << bits; }
  constexpr u32 trailing_zeroes() const { return std::countr_zero(offset | multiple()); }
  /// The largest power of two known to divide the number.
  constexpr u32 divisor() const { return 1U << trailing_zeroes(); }
  constexpr Alignment plus(u32 bytes) const { return of(offset + bytes, bits); }
  constexpr Alignment rounded_down(u32 log2) const {
    return of(offset & ~low_mask(log2), std::max<u32>(bits, log2));
  }

  constexpr bool operator==(const Alignment&) const = default;
};

/// The known low bits of every B32 and B64 value, through branches and loops.
ValueMap<Alignment> find_alignments(const Function& function);
/// The same for the addresses of loads, stores and atomics and what they are made from, which in
/// most shaders is little.
ValueMap<Alignment> find_address_alignments(const Function& function);

}  // namespace relane::ir
