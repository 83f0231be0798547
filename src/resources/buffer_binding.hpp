// From a V# to what is bound for it and what the key says of it. Inline, since it runs for every
// buffer of every draw.
#pragma once

#include <algorithm>

#include "resources/key.hpp"

namespace relane::resources {

struct BufferBinding {
  BufferRange range;
  BufferKey key;
  /// What the bounds rule compares with.
  u32 limit = 0;
  /// From the start of the range to the descriptor's base.
  u32 base_offset = 0;
};

struct BindingLimits {
  /// A power of two.
  u32 alignment = 4;
  u32 max_uniform_bytes = 0;
  /// A power of two, from 16 up.
  u32 uniform_granularity = 256;
};

/// No range reaches this far, so an access that is sent here is out of bounds on the host too.
inline constexpr u32 kUnboundOffset = 0xffff'ff00;

/// How far from the base an access that passes `rule` can end.
inline u64 reachable_bytes(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                           isa::BoundsRule rule) {
  const u64 records = descriptor.num_records();
  if (records == 0) return 0;
  const u64 element = use.uses_format ? isa::element_layout(descriptor.format().data).bytes : 0;
  const u64 overhang = std::max<u64>(element, use.formatted ? use.widest + 4 : 4) - 1;
  if (rule == isa::BoundsRule::Bytes) return records + overhang;

  const bool offset_is_free = use.variable_offset && rule != isa::BoundsRule::IndexAndOffset;
  if (rule == isa::BoundsRule::NotEmpty || offset_is_free || use.variable_scalar_offset) {
    return kUnboundOffset;
  }
  const u64 stride = descriptor.stride();
  const u64 last_record = use.reach + element + (use.variable_offset ? stride + overhang : 0);
  if (!descriptor.swizzled()) return (records - 1) * stride + last_record;
  const u64 group = descriptor.index_stride();
  return ((records - 1) / group * stride + last_record + descriptor.element_size()) * group;
}

inline BufferKey shape_of(const BufferUse& use, const isa::BufferDescriptor& descriptor) {
  u32 second = 0;
  u32 fourth = use.uses_format ? BufferKey::kFormatBits : 0;
  if (use.indexed || descriptor.add_tid() || descriptor.swizzled()) {
    second = BufferKey::kStrideBits | BufferKey::kSwizzledBit;
    fourth |= BufferKey::kAddTidBit | (descriptor.swizzled() ? BufferKey::kSwizzleShapeBits : 0);
  } else if (descriptor.bounds_rule(false) == isa::BoundsRule::IndexAndOffset) {
    second = BufferKey::kStrideBits;
  }
  return {{descriptor.words[1] & second, descriptor.words[3] & fourth}};
}

inline BaseOffset classify_base_offset(u32 offset) {
  if (offset == 0) return BaseOffset::None;
  if (offset % 16 == 0) return BaseOffset::MultipleOf16;
  return offset % 4 == 0 ? BaseOffset::MultipleOf4 : BaseOffset::Any;
}

/// Whether `bind_buffer` would bind the descriptor's own range, with the key below.
inline bool is_plain_and_aligned(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                                 BindingLimits limits) {
  constexpr u32 kRuleBits = 3U << 28;
  const auto [first, second, size, fourth] = descriptor.words;
  const u32 raw_rule = descriptor.gfx10 ? kRuleBits : 0;
  const u32 oddities = (first & (limits.alignment - 1)) | second >> 16 | (size & (use.widest - 1)) |
                       ((fourth ^ raw_rule) & (raw_rule | BufferKey::kAddTidBit));
  return oddities == 0 && size - 1 < kUnboundOffset && !use.formatted && !use.may_be_uniform;
}

inline constexpr BufferKey kPlainBufferKey{
    {static_cast<u32>(BufferMode::HostChecks) | static_cast<u32>(isa::BoundsRule::Bytes) << 3}};

inline BufferBinding bind_buffer(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                                 BindingLimits limits) {
  BufferBinding binding;
  u64 base = descriptor.base();
  u64 size = descriptor.num_records();
  auto rule = isa::BoundsRule::Bytes;
  if (use.scalar) {
    base &= ~u64{3};
    size = std::min<u64>(descriptor.scalar_size(), ~0U);
  } else if (use.may_be_scratch && descriptor.is_scratch()) {
    binding.key.words[1] = use.uses_format ? descriptor.words[3] & BufferKey::kFormatBits : 0;
    binding.key.describe(BufferMode::Scratch, rule, BaseOffset::None);
    return binding;
  } else {
    rule = descriptor.bounds_rule(use.indexed);
    binding.key = shape_of(use, descriptor);
  }
  binding.limit = low_half(size);
  binding.base_offset = low_half(base) & (limits.alignment - 1);

  auto mode = BufferMode::Checked;
  if (use.may_be_uniform && use.reach <= size && use.variable_offset &&
      (binding.base_offset | (size & (limits.uniform_granularity - 1))) == 0 &&
      size + 16 <= limits.max_uniform_bytes) {
    mode = BufferMode::Uniform;
  } else if (use.may_be_uniform && use.reach <= size && !use.variable_offset &&
             use.reach + binding.base_offset <= limits.max_uniform_bytes) {
    mode = BufferMode::Uniform;
    size = use.reach;
  } else if (rule == isa::BoundsRule::Bytes && !use.formatted && size != 0 &&
             (binding.base_offset | size % 4) == 0) {
    mode = (size & (use.widest - 1)) == 0 ? BufferMode::HostChecks : BufferMode::HostChecksDwords;
  } else if (!use.scalar) {
    size = reachable_bytes(use, descriptor, rule);
  }
  if (size == 0) {
    // Every null descriptor is the same variant, wherever it points.
    binding.base_offset = 0;
  } else {
    size = std::min<u64>((size + binding.base_offset + 3) & ~u64{3}, kUnboundOffset);
    binding.range = {base - binding.base_offset, size};
  }
  binding.key.describe(mode, rule, classify_base_offset(binding.base_offset));
  return binding;
}

}  // namespace relane::resources
