#pragma once

#include <array>

#include "isa/descriptors/formats.hpp"
#include "isa/fields/descriptors.hpp"
#include "support/bits.hpp"

namespace relane::isa {

/// When a buffer access is in range. The first four values are OOB_SELECT's. No sum wraps,
/// but `offset`, which is the VGPR's plus the instruction's, has 32 bits.
///
/// Each dword is checked apart, and a formatted element or an atomic as a whole.
enum class BoundsRule : u8 {
  /// index < records and offset < stride.
  IndexAndOffset,
  /// index < records.
  Index,
  /// records != 0.
  NotEmpty,
  /// offset + scalar offset < records.
  Bytes,
  /// index + scalar offset < records and offset < stride.
  SwizzledRecords,
};

/// How the fields of a V#'s fourth dword group on one architecture.
struct BufferMasks {
  u32 selects_and_format = 0;
  /// These are all zero if the format is INVALID.
  u32 data_format = 0;
  u32 swizzle_shape = 0;
  /// No buffer with a known meaning sets these.
  u32 unsupported = 0;
};

constexpr BufferMasks work_out_buffer_masks(Arch arch) {
  using namespace vsharp;
  const u32 data_format = FORMAT.on(arch).mask() | DATA_FORMAT.on(arch).mask();
  return {.selects_and_format = DST_SEL.mask() | NUM_FORMAT.on(arch).mask() | data_format,
          .data_format = data_format,
          .swizzle_shape = ELEMENT_SIZE.on(arch).mask() | INDEX_STRIDE.mask(),
          .unsupported = TYPE.mask() | HASH_ENABLE.on(arch).mask() | HEAP.on(arch).mask()};
}

constexpr const BufferMasks& buffer_masks(Arch arch) {
  return precomputed<work_out_buffer_masks>(arch);
}

/// A V#: the four dwords that describe a buffer. An access is at base + scalar offset +
/// record_offset().
struct BufferDescriptor {
  std::array<u32, 4> words{};
  Arch arch = Arch::Gfx700;

  constexpr const Traits& traits() const { return traits_of(arch); }
  constexpr u64 base() const { return join_halves(words[0], words[1]) & traits().address_mask(); }
  constexpr u32 stride() const { return vsharp::STRIDE.in(words); }
  constexpr bool swizzle_enable() const { return vsharp::SWIZZLE_ENABLE.in(words) != 0; }
  constexpr u32 num_records() const { return vsharp::NUM_RECORDS.in(words); }
  constexpr Swizzle dst_select() const { return decode_swizzle(vsharp::DST_SEL.in(words)); }
  /// The bytes of one record that stay together in a swizzled buffer.
  constexpr u32 element_size() const {
    const Bits& field = vsharp::ELEMENT_SIZE.on(arch);
    return field.exists() ? 2U << field.in(words) : 4;
  }
  /// How many records a swizzled buffer interleaves.
  constexpr u32 index_stride() const { return 8U << vsharp::INDEX_STRIDE.in(words); }
  constexpr bool add_tid_enable() const { return vsharp::ADD_TID_ENABLE.in(words) != 0; }
  constexpr u32 type() const { return vsharp::TYPE.in(words); }

  /// The seven bits of the format, laid out as in an MTBUF instruction.
  constexpr u32 format_field() const {
    if (has_unified_formats(arch)) return vsharp::FORMAT.on(arch).in(words);
    return vsharp::DATA_FORMAT.on(arch).in(words) | vsharp::NUM_FORMAT.on(arch).in(words) << 4;
  }
  Format format() const { return instruction_format(format_field(), arch); }
  /// The fields must be zero so far.
  void set_format(Format format) {
    vsharp::FORMAT.on(arch).set(words, unified_format(format));
    vsharp::DATA_FORMAT.on(arch).set(words, format.data);
    vsharp::NUM_FORMAT.on(arch).set(words, format.number);
  }

  /// No vector access reaches memory, whatever format its instruction has.
  constexpr bool is_unbound() const {
    const u32 binding_bits = buffer_masks(arch).data_format | vsharp::ADD_TID_ENABLE.mask();
    return (words[3] & binding_bits) == 0 || type() != 0;
  }

  // These depend on the instruction's `idxen`.
  /// Whether the lane's number is added to the index.
  constexpr bool adds_lane(bool idxen) const {
    return add_tid_enable() && !(traits().index_overrides_lane && idxen);
  }
  constexpr bool swizzles(bool idxen) const {
    return swizzle_enable() && (!traits().index_overrides_lane || idxen || add_tid_enable());
  }
  constexpr BoundsRule bounds_rule(bool idxen) const {
    if (const Bits& select = vsharp::OOB_SELECT.on(arch); select.exists()) {
      const auto rule = static_cast<BoundsRule>(select.in(words));
      const bool by_record = rule == BoundsRule::Bytes && swizzles(idxen) && stride() != 0;
      return by_record ? BoundsRule::SwizzledRecords : rule;
    }
    if (stride() == 0) return BoundsRule::Bytes;
    return idxen || add_tid_enable() ? BoundsRule::IndexAndOffset : BoundsRule::Index;
  }
  /// Of the dword that lies `first` bytes into an access.
  constexpr u64 record_offset(bool idxen, u32 index, u32 offset, u32 first) const {
    if (!swizzles(idxen)) return u64{index} * stride() + offset + first;
    if (traits().index_overrides_lane && idxen) return u64{swizzled_offset(index, offset)} + first;
    return swizzled_offset(index, offset + first);
  }

  /// The bytes that a scalar load may read. It heeds no other field but the base.
  constexpr u64 scalar_size() const {
    const u64 bytes = u64{stride() == 0 ? 1 : stride()} * num_records();
    return traits().scalar_bounds_in_dwords ? bytes & ~u64{3} : bytes;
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
