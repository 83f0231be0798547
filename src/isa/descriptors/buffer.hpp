#pragma once

#include <array>

#include "isa/address_width.hpp"
#include "isa/arch.hpp"
#include "isa/descriptors/formats.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// When a buffer access is in range. The first four values are gfx10's OOB_SELECT. No sum wraps,
/// but `offset`, which is the VGPR's plus the instruction's, has 32 bits.
///
/// Each dword is checked apart, and a formatted element or an atomic as a whole: on gfx7 by its
/// first byte, and on gfx10 by its last.
enum class BoundsRule : u8 {
  /// index < records and offset < stride.
  IndexAndOffset,
  /// index < records.
  Index,
  /// records != 0.
  NotEmpty,
  /// offset + scalar offset < records. gfx7 swizzles the offset first.
  Bytes,
  /// index + scalar offset < records and offset < stride.
  SwizzledRecords,
};

/// Whether a vector access through a V# drops the address bits below its size, 4 at most. Atomics
/// and scalar loads always do.
constexpr bool aligns_buffer_accesses(Arch arch) { return !is_gfx10(arch) || arch == Arch::Ps5; }
/// Likewise for flat, global and scratch accesses.
constexpr bool aligns_flat_accesses(Arch arch) { return arch == Arch::Ps5; }

/// A V#: the four dwords that describe a buffer. An access is at base + scalar offset +
/// record_offset().
struct BufferDescriptor {
  std::array<u32, 4> words{};
  Arch arch = Arch::Gfx700;

  // In the second dword.
  static constexpr u32 kStrideBits = 0x3fff'0000;
  static constexpr u32 kSwizzledBit = 1U << 31;
  // In the fourth.
  static constexpr u32 kSelectAndFormatBits = 0x0007'ffff;
  static constexpr u32 kSwizzleShapeBits = 0x0078'0000;
  static constexpr u32 kAddTidBit = 1U << 23;
  static constexpr u32 kTypeBits = 3U << 30;

  /// The bits of the fourth dword that are all zero if the format is INVALID.
  static constexpr u32 data_format_bits(Arch arch) { return is_gfx10(arch) ? 0x7'f000 : 0x7'8000; }
  /// Those that no buffer with a known meaning sets: TYPE, and on gfx7 HASH_ENABLE and HEAP.
  static constexpr u32 unsupported_bits(Arch arch) {
    return kTypeBits | (is_gfx10(arch) ? 0 : 3U << 25);
  }

  constexpr bool gfx10() const { return is_gfx10(arch); }
  constexpr u64 base() const { return join_halves(words[0], words[1]) & address_mask(arch); }
  constexpr u32 stride() const { return bit_field(words[1], 16, 14); }
  constexpr bool swizzle_enable() const { return (words[1] & kSwizzledBit) != 0; }
  constexpr u32 num_records() const { return words[2]; }
  constexpr Swizzle dst_select() const { return decode_swizzle(words[3]); }
  /// The bytes of one record that stay together in a swizzled buffer.
  constexpr u32 element_size() const { return gfx10() ? 4 : 2U << bit_field(words[3], 19, 2); }
  /// How many records a swizzled buffer interleaves.
  constexpr u32 index_stride() const { return 8U << bit_field(words[3], 21, 2); }
  constexpr bool add_tid_enable() const { return (words[3] & kAddTidBit) != 0; }
  constexpr u32 type() const { return bit_field(words[3], 30, 2); }

  /// The seven bits of the format, laid out as in an MTBUF instruction.
  constexpr u32 format_field() const {
    if (gfx10()) return bit_field(words[3], 12, 7);
    return bit_field(words[3], 15, 4) | bit_field(words[3], 12, 3) << 4;
  }
  Format format() const { return instruction_format(format_field(), gfx10()); }

  /// No vector access reaches memory, whatever format its instruction has.
  constexpr bool is_unbound() const {
    return (words[3] & (data_format_bits(arch) | kAddTidBit)) == 0 || type() != 0;
  }

  // These depend on the instruction's `idxen`.
  /// Whether the lane's number is added to the index.
  constexpr bool adds_lane(bool idxen) const { return add_tid_enable() && !(gfx10() && idxen); }
  constexpr bool swizzles(bool idxen) const {
    return swizzle_enable() && (!gfx10() || idxen || add_tid_enable());
  }
  constexpr BoundsRule bounds_rule(bool idxen) const {
    if (gfx10()) {
      const auto rule = static_cast<BoundsRule>(bit_field(words[3], 28, 2));
      const bool by_record = rule == BoundsRule::Bytes && swizzles(idxen) && stride() != 0;
      return by_record ? BoundsRule::SwizzledRecords : rule;
    }
    if (stride() == 0) return BoundsRule::Bytes;
    return idxen || add_tid_enable() ? BoundsRule::IndexAndOffset : BoundsRule::Index;
  }
  /// Of the dword that lies `first` bytes into an access.
  constexpr u64 record_offset(bool idxen, u32 index, u32 offset, u32 first) const {
    if (!swizzles(idxen)) return u64{index} * stride() + offset + first;
    if (gfx10() && idxen) return u64{swizzled_offset(index, offset)} + first;
    return swizzled_offset(index, offset + first);
  }

  /// The bytes that a scalar load may read. It heeds no other field but the base.
  constexpr u64 scalar_size() const {
    const u64 bytes = u64{stride() == 0 ? 1 : stride()} * num_records();
    return gfx10() ? bytes & ~u64{3} : bytes;
  }

  /// Compilers reach a lane's private memory through a descriptor of this shape. In a shader that
  /// has such memory, the lane's address there is offset + scalar offset / wave size.
  constexpr bool is_scratch() const { return swizzle_enable() && add_tid_enable() && type() == 0; }

 private:
  constexpr u32 swizzled_offset(u32 index, u32 offset) const {
    const u32 element = element_size();
    const u32 group = index_stride();
    return (index / group * stride() + offset / element * element) * group +
           index % group * element + offset % element;
  }
};

}  // namespace relane::isa
