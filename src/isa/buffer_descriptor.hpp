#pragma once

#include <array>

#include "isa/formats.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// When a buffer access is in range. Each dword is checked by its first byte; a formatted element
/// is checked once. The first four values are gfx10's OOB_SELECT.
enum class BoundsRule : u8 {
  /// index < num_records and offset < stride, where offset leaves out the scalar offset.
  IndexAndOffset,
  /// index < num_records.
  Index,
  /// num_records != 0.
  NotEmpty,
  /// The distance from the base, scalar offset included, is below num_records.
  Bytes,
};

/// A V#: the four dwords that describe a buffer.
///
/// An access is at base + (scalar offset + record_offset(index, offset)), the sum in parentheses
/// taken modulo 2^32. gfx7 rounds that address down to the size of the access, 4 at most; gfx10
/// reaches any byte. Atomics and scalar loads round down on both.
struct BufferDescriptor {
  std::array<u32, 4> words{};
  bool gfx10 = false;

  constexpr u64 base() const { return join_halves(words[0], bit_field(words[1], 0, 16)); }
  constexpr u32 stride() const { return bit_field(words[1], 16, 14); }
  constexpr bool swizzled() const { return test_bit(words[1], 31); }
  constexpr u32 num_records() const { return words[2]; }
  constexpr Swizzle dst_select() const { return decode_swizzle(words[3]); }
  /// The bytes of one record that stay together in a swizzled buffer.
  constexpr u32 element_size() const { return gfx10 ? 4 : 2U << bit_field(words[3], 19, 2); }
  /// How many records a swizzled buffer interleaves.
  constexpr u32 index_stride() const { return 8U << bit_field(words[3], 21, 2); }
  /// Whether the lane's number is added to the index.
  constexpr bool add_tid() const { return test_bit(words[3], 23); }

  Format format() const {
    if (gfx10) return split_unified_format(bit_field(words[3], 12, 7));
    return {static_cast<DataFormat>(bit_field(words[3], 15, 4)),
            static_cast<NumberFormat>(bit_field(words[3], 12, 3))};
  }

  /// The rule for a vector access, with or without the instruction's `idxen`.
  constexpr BoundsRule bounds_rule(bool idxen) const {
    if (gfx10) return static_cast<BoundsRule>(bit_field(words[3], 28, 2));
    if (stride() == 0) return BoundsRule::Bytes;
    return idxen || add_tid() ? BoundsRule::IndexAndOffset : BoundsRule::Index;
  }

  /// The bytes that a scalar load may read. It heeds no other field but the base.
  constexpr u64 scalar_size() const { return u64{stride() == 0 ? 1 : stride()} * num_records(); }

  /// Compilers reach a lane's private memory through a descriptor of this shape. In a shader that
  /// has such memory, the lane's address there is offset + scalar offset / wave size.
  constexpr bool is_scratch() const { return swizzled() && add_tid(); }

  constexpr u32 record_offset(u32 index, u32 offset) const {
    if (!swizzled()) return index * stride() + offset;
    const u32 element = element_size();
    const u32 group = index_stride();
    return (index / group * stride() + offset / element * element) * group +
           index % group * element + offset % element;
  }
};

}  // namespace relane::isa
