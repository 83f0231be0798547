// From a V# to what is bound for it and what the key says of it.
#pragma once

#include <array>

#include "ir/access.hpp"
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
  /// Likewise. What a base must be a multiple of for a binding that is only at times a uniform one.
  u32 uniform_alignment = 4;
  u32 max_uniform_bytes = 0;
  /// A power of two, from 16 up.
  u32 uniform_granularity = 256;
  /// At most ir::kUnboundOffset.
  u32 max_bytes = ir::kUnboundOffset;
};

/// Not inlined: gcc 12 crashes at -O3 when it inlines this into `default_key`.
[[gnu::noinline]] BufferBinding bind_buffer(const BufferUse& use,
                                            const isa::BufferDescriptor& descriptor,
                                            BindingLimits limits);

/// All of BufferInfo but `bound_with`.
BufferInfo describe_buffer(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                           BufferKey key);

/// A buffer's last binding, which serves again for a V# that has only moved by whole alignments.
class LastBinding {
 public:
  LastBinding(const BufferUse& use, Arch arch, BindingLimits limits)
      : low_bits_((limits.alignment - 1) | (limits.uniform_alignment - 1) | use.alignment_mask),
        high_bits_(high_half(isa::traits_of(arch).address_mask())) {}

  /// One in the last 4 GiB may run past the last address.
  bool serves(const std::array<u32, 4>& words) const {
    return ((words[0] & low_bits_) ^ shape_[0]) == 0 && (words[1] & ~high_bits_) == shape_[1] &&
           words[2] == shape_[2] && words[3] == shape_[3] && (words[1] & high_bits_) != high_bits_;
  }
  BufferRange range_for(const std::array<u32, 4>& words) const {
    return {join_halves(words[0] & ~rounded_bits_, words[1] & high_bits_), binding.range.size};
  }
  void keep(const std::array<u32, 4>& words) {
    const bool moves = binding.range.size != 0 && binding.key.has_binding();
    shape_ = {moves ? words[0] & low_bits_ : ~0U, words[1] & ~high_bits_, words[2], words[3]};
    rounded_bits_ = words[0] - low_half(binding.range.address);
  }

  BufferBinding binding;
  Fit fit = Fit::Snug;

 private:
  u32 low_bits_;
  u32 high_bits_;
  u32 rounded_bits_ = 0;
  std::array<u32, 4> shape_{~0U};
};

/// Tells the commonest descriptors of one buffer by a few masks: those for which `bind_buffer`
/// would bind the descriptor's own range, with this key.
class PlainBuffer {
 public:
  static constexpr BufferKey kKey{
      {static_cast<u32>(BufferMode::HostChecks) | static_cast<u32>(isa::BoundsRule::Bytes) << 3}};

  PlainBuffer(const BufferUse& use, Arch arch, BindingLimits limits)
      : temps(use.words),
        base_bits_((limits.alignment - 1) | use.alignment_mask),
        size_bits_(use.widest - 1),
        raw_rule_(
            isa::vsharp::OOB_SELECT.on(arch).placed(static_cast<u32>(isa::BoundsRule::Bytes))),
        fixed_bits_(raw_rule_ | isa::vsharp::ADD_TID_ENABLE.mask() |
                    isa::buffer_masks(arch).unsupported),
        format_bits_(isa::buffer_masks(arch).data_format),
        max_bytes_(use.formatted || use.may_be_uniform ? 0 : limits.max_bytes),
        highest_word_(high_half(isa::traits_of(arch).address_mask())) {}

  /// A second dword that is at least `highest_word_` has a stride, a flag or a memory type, or the
  /// buffer may run past the last address.
  bool matches(const std::array<u32, 4>& words) const {
    const auto [first, second, size, fourth] = words;
    return (first & base_bits_) == 0 && second < highest_word_ && (size & size_bits_) == 0 &&
           size - 1 < max_bytes_ && (fourth & fixed_bits_) == raw_rule_ &&
           (fourth & format_bits_) != 0;
  }

  std::array<Temp, 4> temps;

 private:
  u32 base_bits_;
  u32 size_bits_;
  u32 raw_rule_;
  u32 fixed_bits_;
  u32 format_bits_;
  u32 max_bytes_;
  u32 highest_word_;
};

}  // namespace relane::resources
