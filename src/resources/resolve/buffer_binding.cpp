#include "resources/resolve/buffer_binding.hpp"

#include <algorithm>

namespace relane::resources {
namespace {

/// How far from the base an access can end, if it passes `rule` with `records` for the limit.
u64 reachable_bytes(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                    isa::BoundsRule rule, u64 records) {
  using isa::BoundsRule;
  constexpr u64 kAny = ~0U;
  constexpr u64 kLastLane = 63;
  constexpr u64 kWidestElement = 16;
  if (records == 0) return 0;
  const u64 element = use.uses_format ? isa::element_layout(descriptor.format().data).bytes : 0;
  const u64 stride = use.scalar ? 0 : descriptor.stride();

  const bool checks_index = rule != BoundsRule::Bytes && rule != BoundsRule::NotEmpty;
  u64 last_index = use.indexed ? kAny : descriptor.add_tid_enable() ? kLastLane : 0;
  if (checks_index) last_index = std::min(last_index, records - 1);

  const bool checks_offset =
      rule == BoundsRule::IndexAndOffset || rule == BoundsRule::SwizzledRecords;
  u64 end = use.reach + element;
  if (use.variable_offset) end += checks_offset ? stride : kAny;
  if (use.variable_scalar_offset) end += rule == BoundsRule::SwizzledRecords ? records : kAny;
  if (rule == BoundsRule::Bytes) {
    const bool may_overhang = use.formatted && !descriptor.traits().checks_last_byte;
    end = std::min(end, records + (may_overhang ? kWidestElement - 1 : 0));
  }
  if (use.scalar || !descriptor.swizzles(use.indexed)) return last_index * stride + end;
  const u64 group = descriptor.index_stride();
  return (last_index / group * stride + end + descriptor.element_size()) * group;
}

/// The descriptor's fields that change a vector access's code, less the flags that it ignores.
BufferKey shape_of(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                   isa::BoundsRule rule) {
  const isa::BufferMasks& masks = isa::buffer_masks(descriptor.arch);
  const bool swizzles = descriptor.swizzles(use.indexed);
  const bool adds_lane = descriptor.adds_lane(use.indexed);
  u32 second = swizzles ? isa::vsharp::SWIZZLE_ENABLE.mask() : 0;
  if (use.indexed || adds_lane || swizzles || rule == isa::BoundsRule::IndexAndOffset) {
    second |= isa::vsharp::STRIDE.mask();
  }
  const u32 fourth = masks.unsupported | (use.uses_format ? masks.selects_and_format : 0) |
                     (adds_lane ? isa::vsharp::ADD_TID_ENABLE.mask() : 0) |
                     (swizzles ? masks.swizzle_shape : 0);
  return {{descriptor.words[1] & second, descriptor.words[3] & fourth}};
}

BaseOffset classify_base_offset(u32 offset) {
  if (offset == 0) return BaseOffset::None;
  if (offset % 16 == 0) return BaseOffset::MultipleOf16;
  return offset % 4 == 0 ? BaseOffset::MultipleOf4 : BaseOffset::Any;
}

}  // namespace

BufferBinding bind_buffer(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                          BindingLimits limits) {
  BufferBinding binding;
  u64 base = descriptor.base();
  u64 size = descriptor.is_unbound() ? 0 : descriptor.num_records();
  auto rule = isa::BoundsRule::Bytes;
  bool is_raw = true;
  if (use.scalar) {
    base &= ~u64{3};
    size = std::min<u64>(descriptor.scalar_size(), ~0U);
  } else {
    rule = descriptor.bounds_rule(use.indexed);
    binding.key = shape_of(use, descriptor, rule);
    if (use.may_be_scratch && descriptor.is_scratch()) {
      binding.key.words[0] = 0;
      binding.key.words[1] &= ~isa::buffer_masks(descriptor.arch).swizzle_shape;
      binding.key.describe(BufferMode::Scratch, isa::BoundsRule::Bytes, BaseOffset::None);
      return binding;
    }
    // With neither a stride nor swizzling in its shape, the offset is the distance from the base.
    is_raw = rule == isa::BoundsRule::Bytes && !use.formatted && binding.key.words[0] == 0;
  }
  binding.limit = low_half(size);
  binding.base_offset = low_half(base) & ((limits.alignment - 1) | use.alignment_mask);

  // Where the mode that suits the use best does not hold, it is Checked, and so the fit is loose.
  auto mode = BufferMode::Checked;
  const u64 end = size + binding.base_offset;
  const bool is_aligned = (base & (limits.uniform_alignment - 1)) == 0;
  if (use.may_be_uniform && !use.variable_offset &&
      use.reach + limits.uniform_alignment <= limits.max_uniform_bytes) {
    if (use.reach <= size && is_aligned) mode = BufferMode::Uniform;
    size = std::min(use.reach, size);
  } else if (use.may_be_uniform && use.variable_offset && limits.uniform_granularity == 16 &&
             size + 16 <= limits.max_uniform_bytes) {
    if (use.reach <= size && is_aligned && size % 16 == 0) mode = BufferMode::Uniform;
  } else if (is_raw && size != 0 && (binding.base_offset | size) % 4 == 0 &&
             (end & (use.widest - 1)) == 0 && end <= limits.max_bytes) {
    mode = BufferMode::HostChecks;
  } else {
    size = reachable_bytes(use, descriptor, rule, size);
  }
  if (size == 0) {
    // Every null descriptor is the same variant, wherever it points.
    binding.base_offset = 0;
  } else {
    base -= binding.base_offset;
    size = (size + binding.base_offset + 3) & ~u64{3};
    const u64 room = descriptor.traits().address_mask() - base + 1;
    if (size > limits.max_bytes || size > room) {
      mode = BufferMode::Pointer;
      binding.base_offset = 0;
      size = std::min({size, room, u64{1} << 32});
    }
    binding.range = {base, size};
  }
  binding.key.describe(mode, rule, classify_base_offset(binding.base_offset));
  return binding;
}

BufferInfo describe_buffer(const BufferUse& use, const isa::BufferDescriptor& descriptor,
                           BufferKey key) {
  BufferInfo info{.words = descriptor.words,
                  .read = use.read,
                  .written = use.written,
                  .formatted = use.formatted,
                  .indexed = use.indexed};
  if ((!use.scalar && descriptor.is_unbound()) || (use.may_be_scratch && descriptor.is_scratch()))
    return info;
  const auto rule = use.scalar ? isa::BoundsRule::Bytes : descriptor.bounds_rule(use.indexed);
  const u64 records = use.scalar ? descriptor.scalar_size() : descriptor.num_records();
  const u64 unit = rule == isa::BoundsRule::Bytes ? 1 : std::max(descriptor.stride(), 1U);
  const u64 reach = reachable_bytes(use, descriptor, rule, records);
  info.range = {descriptor.base(), records * unit};
  info.unchecked = !key.has_binding() && rule != isa::BoundsRule::Bytes && reach > info.range.size;
  if (use.written)
    info.written_range = {descriptor.base(), info.unchecked ? info.range.size : reach};
  return info;
}

}  // namespace relane::resources
