#include "resources/lower/buffer_addressing.hpp"

#include <algorithm>
#include <bit>

#include "ir/memory.hpp"
#include "resources/lower/choose.hpp"
#include "resources/lower/field.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using isa::BoundsRule;
using isa::BufferDescriptor;
namespace vsharp = isa::vsharp;

/// LaneId may already mean the host's. A vertex is a wave of one lane, and a quad one of four.
Value lane_number(ir::Builder& b) {
  switch (b.header().grouping) {
    case ir::Grouping::Workgroup: return b.bit_and(b.op(Op::LocalIndex), b.header().wave_size - 1);
    case ir::Grouping::Quad: return b.bit_and(b.op(Op::LaneId), 3);
    default: return b.constant(0);
  }
}

}  // namespace

Value narrow_pointer(ir::Builder& b, Arch arch, Value pointer) {
  if (isa::traits_of(arch).address_bits == isa::kMostAddressBits) return pointer;
  const Value low = b.low(pointer);
  return b.pack(low, b.bit_and(b.high(pointer), high_half(isa::traits_of(arch).address_mask())));
}

BufferAddressing::BufferAddressing(ir::Builder& builder, const ir::Inst& inst,
                                   const BoundBuffer* bound, Arch arch)
    : b_(builder),
      access_(ir::BufferAccess::unpack(inst.imm)),
      bound_(bound),
      arch_(arch),
      traits_(isa::traits_of(arch)),
      atomic_(inst.op == Op::BufferAtomic),
      descriptor_(inst.args[1]),
      index_(b_.component(inst.args[2], 0)),
      offset_(b_.component(inst.args[2], 1)),
      scalar_offset_(b_.component(inst.args[2], 2)) {
  if (bound == nullptr) {
    decode_descriptor();
  } else {
    decode_key();
  }
  if (adds_lane_ != ir::Builder::kFalse && scratch_ != ir::Builder::kTrue) {
    index_ = b_.add(index_, b_.select(adds_lane_, lane_number(b_), b_.constant(0)));
  }
  if (atomic_ && access_.bytes_log2 == 3) refuse_wide_interleaving(ir::Builder::kTrue);
}

void BufferAddressing::decode_key() {
  const BufferKey key = bound_->key;
  const BufferDescriptor descriptor{{0, key.words[0], 0, key.words[1]}, arch_};
  swizzles_ = ir::Builder::boolean(descriptor.swizzle_enable());
  adds_lane_ = ir::Builder::boolean(descriptor.add_tid_enable());
  scratch_ = ir::Builder::boolean(key.mode() == BufferMode::Scratch);
  limit_ = bound_->limit;
  if (key.mode() == BufferMode::Pointer) decode_base();
  if (!limit_) return;
  stride_ = b_.constant(descriptor.stride());
  rule_ = b_.constant(static_cast<u32>(key.rule()));
}

void BufferAddressing::decode_base() {
  base_ = b_.pack(word(0), b_.bit_and(word(1), high_half(traits_.address_mask())));
  limit_ = word(2);
  if (!access_.scalar) return;
  const Value unit = b_.op(Op::MaxU, field(vsharp::STRIDE), b_.constant(1));
  const Value fits = b_.eq(b_.op(Op::MulHighU, unit, limit_), 0);
  const Value bytes = b_.bit_and(b_.mul(unit, limit_), traits_.scalar_bounds_in_dwords ? ~3U : ~0U);
  limit_ = b_.select(fits, bytes, b_.constant(~0U));
  base_ = ir::round_down(b_, base_, 4);
}

void BufferAddressing::decode_descriptor() {
  const auto rule = [&](BoundsRule which) { return b_.constant(static_cast<u32>(which)); };
  const auto has_bits = [&](u32 index, u32 bits) {
    return b_.ne(b_.bit_and(word(index), bits), 0);
  };
  const auto is_set = [&](isa::Bits bits) { return has_bits(bits.dword, bits.mask()); };
  decode_base();
  if (access_.scalar) {
    rule_ = rule(BoundsRule::Bytes);
    return;
  }
  const u32 bound_bits = isa::buffer_masks(arch_).data_format | vsharp::ADD_TID_ENABLE.mask();
  const Value is_buffer = b_.bit_not(is_set(vsharp::TYPE));
  usable_ = b_.bit_and(has_bits(3, bound_bits), is_buffer);
  if (access_.addr64) return;

  stride_ = field(vsharp::STRIDE);
  swizzles_ = is_set(vsharp::SWIZZLE_ENABLE);
  if (!traits_.index_overrides_lane || !access_.indexed)
    adds_lane_ = is_set(vsharp::ADD_TID_ENABLE);
  if (traits_.index_overrides_lane && !access_.indexed)
    swizzles_ = b_.bit_and(swizzles_, adds_lane_);
  if (b_.header().scratch_bytes > 0 && !access_.indexed) {
    scratch_ = b_.bit_and(swizzles_, adds_lane_);
  }
  if (const isa::Bits select = vsharp::OOB_SELECT.on(arch_); select.exists()) {
    rule_ = field(select);
    const Value is_raw = b_.eq(rule_, rule(BoundsRule::Bytes));
    const Value by_record = b_.bit_and(is_raw, b_.bit_and(swizzles_, b_.ne(stride_, 0)));
    rule_ = b_.select(by_record, rule(BoundsRule::SwizzledRecords), rule_);
  } else {
    const Value has_index = b_.bit_or(adds_lane_, ir::Builder::boolean(access_.indexed));
    const Value structured =
        b_.select(has_index, rule(BoundsRule::IndexAndOffset), rule(BoundsRule::Index));
    rule_ = b_.select(b_.eq(stride_, 0), rule(BoundsRule::Bytes), structured);
  }
}

Value BufferAddressing::field(isa::Bits bits) { return field_of(b_, word(bits.dword), bits); }

Value BufferAddressing::fourth_word() {
  return bound_ != nullptr ? b_.constant(bound_->key.words[1]) : word(3);
}

void BufferAddressing::set_element_bytes(Value bytes) {
  element_bytes_ = bytes;
  refuse_wide_interleaving(b_.below(b_.constant(4), bytes));
}

/// Such an element would span two of the dwords that lanes interleave.
void BufferAddressing::refuse_wide_interleaving(Value wide) {
  if (!traits_.drops_wide_interleaved || access_.indexed) return;
  usable_ = b_.bit_and(usable_, b_.bit_not(b_.bit_and(wide, b_.bit_or(swizzles_, scratch_))));
}

/// `limit - amount`, or zero. Most often the same in all lanes, which leaves each one comparison.
Value BufferAddressing::less(Value limit, Value amount) {
  if (b_.function().is_constant(amount, 0)) return limit;
  return b_.sub(limit, b_.op(Op::MinU, limit, amount));
}

Value BufferAddressing::is_inside(u32 first, u32 bytes_log2) {
  if (!rule_) return ir::Builder::kTrue;
  const u32 bytes = 1U << bytes_log2;
  // How far past the offset the byte lies that is checked; and, where the address is rounded down,
  // the bits of a limit that count.
  u32 last = first + (bytes == 8 ? 4 : 0);
  u32 whole_units = ~0U;
  if (access_.formatted) {
    last = 0;
  } else if (traits_.checks_last_byte && !access_.scalar) {
    const bool rounds = atomic_ || traits_.aligns_buffer_accesses;
    if (rounds) whole_units = ~(std::min(bytes, 4U) - 1);
    if (!rounds) last += bytes - 1;
  }
  const auto room_in = [&](Value limit, Value skipped) {
    const bool whole_element = access_.formatted && traits_.checks_last_byte;
    return less(less(b_.bit_and(limit, whole_units), skipped),
                whole_element ? b_.add(element_bytes_, ~0U) : b_.constant(last));
  };
  const auto is = [&](auto... rules) { return is_one_of(b_, rule_, rules...); };

  const auto in_bytes = [&] {
    const Value offset = access_.scalar ? b_.bit_and(offset_, ~3U) : offset_;
    return choose(
        b_, traits_.checks_swizzled_offset ? swizzles_ : ir::Builder::kFalse,
        [&] { return b_.below(swizzled_offset(last), less(limit_, scalar_offset_)); },
        [&] { return b_.below(offset, room_in(limit_, scalar_offset_)); });
  };
  const auto in_records = [&] {
    const Value index = b_.select(is(BoundsRule::NotEmpty), b_.constant(0), index_);
    const Value skipped =
        b_.select(is(BoundsRule::SwizzledRecords), scalar_offset_, b_.constant(0));
    const Value in_record = choose(
        b_, is(BoundsRule::IndexAndOffset, BoundsRule::SwizzledRecords),
        [&] { return b_.below(offset_, room_in(stride_, b_.constant(0))); },
        [] { return ir::Builder::kTrue; });
    return b_.bit_and(in_record, b_.below(index, less(limit_, skipped)));
  };
  return choose(b_, is(BoundsRule::Bytes), in_bytes, in_records);
}

bool BufferAddressing::stays_whole(u32 first, u32 count) {
  if (count == 1 || scratch_ == ir::Builder::kTrue) return true;
  if (swizzles_ != ir::Builder::kFalse && !swizzles_whole()) return false;
  return is_inside(first, 2) == is_inside(first + 4 * (count - 1), 2);
}

Value BufferAddressing::swizzled_offset(u32 first) {
  const u32 after = swizzles_whole() ? first : 0;
  const Value offset = b_.add(offset_, first - after);
  const isa::Bits size = vsharp::ELEMENT_SIZE.on(arch_);
  // Both are logarithms.
  const Value element =
      size.exists() ? b_.add(field_of(b_, fourth_word(), size), 1) : b_.constant(2);
  const Value group = b_.add(field_of(b_, fourth_word(), vsharp::INDEX_STRIDE), 3);
  const Value in_element = b_.op(Op::ExtractU, offset, b_.constant(0), element);
  const Value in_group = b_.op(Op::ExtractU, index_, b_.constant(0), group);
  const Value row = b_.mul(b_.op(Op::ShrU, index_, group), stride_);
  const Value start = b_.op(Op::Shl, b_.add(row, b_.sub(offset, in_element)), group);
  return b_.add(b_.add(b_.add(start, b_.op(Op::Shl, in_group, element)), in_element), after);
}

/// The host checks it, so a sum that is too large must not wrap round into the binding.
Value BufferAddressing::unchecked_offset(u32 first) {
  const auto is_small = [&](Value term) {
    return b_.function().constant(term).value_or(~0U) <= ir::kUnboundRoom / 2;
  };
  Value large = offset_;
  Value small = scalar_offset_;
  if (!is_small(small)) std::swap(large, small);
  if (!is_small(small)) {
    const Value sum = b_.add(large, small);
    large = b_.select(b_.below(sum, large), b_.constant(ir::kUnboundOffset), sum);
    small = b_.constant(0);
  }
  const u32 constant = b_[small].imm + first;
  if (constant == 0 && !bound_->base_offset) return large;
  large = b_.op(Op::MinU, large, b_.constant(ir::kUnboundOffset));
  return b_.add(bound_->base_offset ? b_.add(bound_->base_offset, large) : large, constant);
}

Value BufferAddressing::binding_offset(u32 first) {
  if (!rule_) return unchecked_offset(first);
  // The binding holds all that is in range, so none of this wraps where it counts.
  const Value position = choose(
      b_, swizzles_, [&] { return swizzled_offset(first); },
      [&] { return b_.add(b_.mul(index_, stride_), b_.add(offset_, first)); });
  const Value distance = b_.add(position, scalar_offset_);
  return bound_->base_offset ? b_.add(bound_->base_offset, distance) : distance;
}

Value BufferAddressing::pointer(u32 first) {
  Value start = b_.add(base_, ir::zero_extend(b_, scalar_offset_));
  if (access_.addr64) {
    return narrow_pointer(b_, arch_,
                          ir::advance(b_, b_.add(start, b_.pack(index_, offset_)), first));
  }
  if (!access_.scalar) {
    const Value stride = b_.select(swizzles_, b_.constant(0), stride_);
    const Value low = b_.mul(index_, stride);
    const Value high = access_.indexed ? b_.op(Op::MulHighU, index_, stride) : b_.constant(0);
    start = b_.add(start, b_.pack(low, high));
  }
  const bool together = swizzles_whole();
  const Value position = choose(
      b_, swizzles_, [&] { return swizzled_offset(together ? 0 : first); },
      [&] { return offset_; });
  const Value scatters = together ? ir::Builder::kFalse : swizzles_;
  const Value step = b_.select(scatters, b_.constant(0), b_.constant(first));
  start = b_.add(start, ir::zero_extend(b_, position));
  return narrow_pointer(b_, arch_, b_.add(start, ir::zero_extend(b_, step)));
}

Value BufferAddressing::is_past_range(Value address, u32 bytes) {
  if (!rule_) return ir::Builder::kFalse;
  const Value counts_records = b_.ne(rule_, static_cast<u32>(BoundsRule::Bytes));
  if (counts_records == ir::Builder::kFalse) return counts_records;
  const Value unit = b_.op(Op::MaxU, field(vsharp::STRIDE), b_.constant(1));
  const Value size = b_.pack(b_.mul(limit_, unit), b_.op(Op::MulHighU, limit_, unit));
  const Value end = ir::advance(b_, b_.sub(address, base_), bytes - 1);
  return b_.bit_and(counts_records, b_.bit_not(b_.below(end, size)));
}

Value BufferAddressing::scratch_offset(u32 first) {
  const Value frame = b_.shr(scalar_offset_, std::countr_zero(b_.header().wave_size));
  return b_.add(b_.add(frame, offset_), first);
}

}  // namespace relane::resources
