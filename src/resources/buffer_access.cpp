// The address arithmetic and bounds rules of isa::BufferDescriptor, as IR. A bound buffer's fields
// are constants from the key, so the same code serves both kinds and folds away for most.
#include "resources/buffer_access.hpp"

#include <algorithm>
#include <bit>

#include "ir/memory.hpp"
#include "resources/buffer_binding.hpp"
#include "resources/choose.hpp"
#include "resources/formats.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;
using isa::BoundsRule;

/// LaneId may already mean the host's. A vertex is a wave of one lane, and a quad one of four.
Value lane_number(ir::Builder& b) {
  switch (b.header().stage) {
    case Stage::Compute: return b.bit_and(b.op(Op::LocalIndex), b.header().wave_size - 1);
    case Stage::Pixel: return b.bit_and(b.op(Op::LaneId), 3);
    default: return b.constant(0);
  }
}

class BufferLowering {
 public:
  BufferLowering(ir::Builder& builder, const ir::Inst& inst, const BoundBuffer* bound,
                 BufferContext context)
      : b_(builder),
        inst_(inst),
        access_(ir::BufferAccess::unpack(inst.imm)),
        bound_(bound),
        context_(context),
        index_(b_.component(inst.args[2], 0)),
        offset_(b_.component(inst.args[2], 1)),
        scalar_offset_(b_.component(inst.args[2], 2)) {
    if (bound == nullptr) {
      decode_descriptor();
    } else {
      decode_key();
    }
    if (add_tid_ != ir::Builder::kFalse && scratch_ != ir::Builder::kTrue) {
      index_ = b_.add(index_, b_.select(add_tid_, lane_number(b_), b_.constant(0)));
    }
  }

  Value lower() {
    const Value predicate = inst_.args[0];
    const Value data = inst_.args[3];
    if (inst_.op == Op::BufferAtomic) return atomic(predicate, data);
    if (access_.formatted) return data ? store_element(predicate, data) : load_element(predicate);
    return transfer(
        {predicate, 0, access_.bytes_log2, (data ? b_.type_of(data) : inst_.type).count}, data);
  }

 private:
  /// Some components, `first` bytes into the access.
  struct Part {
    Value predicate;
    u32 first;
    u32 bytes_log2;
    u32 count;
  };

  struct Place {
    ir::Access access;
    Value address;
    Value inside;
  };

  void decode_key() {
    const BufferKey key = bound_->key;
    const isa::BufferDescriptor descriptor{{0, key.words[0], 0, key.words[1]}, context_.gfx10};
    if (access_.formatted || descriptor.swizzled()) fourth_word_ = b_.constant(key.words[1]);
    stride_ = b_.constant(descriptor.stride());
    has_stride_ = descriptor.stride() != 0;
    swizzled_ = ir::Builder::boolean(descriptor.swizzled());
    add_tid_ = ir::Builder::boolean(descriptor.add_tid());
    scratch_ = ir::Builder::boolean(key.mode() == BufferMode::Scratch);
    if (key.mode() == BufferMode::Checked) rule_ = b_.constant(static_cast<u32>(key.rule()));
    limit_ = bound_->limit;
  }

  void decode_descriptor() {
    const auto word = [&](u32 index) { return b_.component(inst_.args[1], index); };
    const auto rule = [&](BoundsRule which) { return b_.constant(static_cast<u32>(which)); };
    base_ = b_.pack(word(0), b_.bit_and(word(1), 0xffff));
    stride_ = b_.field(word(1), 16, 14);
    limit_ = word(2);
    fourth_word_ = word(3);
    if (access_.addr64) return;
    if (access_.scalar) {
      const Value unit = b_.op(Op::MaxU, stride_, b_.constant(1));
      const Value fits = b_.eq(b_.op(Op::MulHighU, unit, limit_), 0);
      limit_ = b_.select(fits, b_.mul(unit, limit_), b_.constant(~0U));
      base_ = ir::round_down(b_, base_, 4);
      rule_ = rule(BoundsRule::Bytes);
      return;
    }
    swizzled_ = b_.ne(b_.bit_and(word(1), BufferKey::kSwizzledBit), 0);
    add_tid_ = b_.ne(b_.bit_and(word(3), BufferKey::kAddTidBit), 0);
    if (b_.header().scratch_bytes > 0 && !access_.indexed)
      scratch_ = b_.bit_and(swizzled_, add_tid_);
    if (context_.gfx10) {
      rule_ = b_.field(word(3), 28, 2);
    } else {
      const Value has_index = b_.bit_or(add_tid_, ir::Builder::boolean(access_.indexed));
      const Value structured =
          b_.select(has_index, rule(BoundsRule::IndexAndOffset), rule(BoundsRule::Index));
      rule_ = b_.select(b_.eq(stride_, 0), rule(BoundsRule::Bytes), structured);
    }
  }

  Value distance(Value offset) {
    const auto linear = [&] {
      return has_stride_ ? b_.add(b_.mul(index_, stride_), offset) : offset;
    };
    const auto swizzled = [&] {
      const Value element =
          context_.gfx10 ? b_.constant(2) : b_.add(b_.field(fourth_word_, 19, 2), 1);
      const Value group = b_.add(b_.field(fourth_word_, 21, 2), 3);
      const Value in_element = b_.op(Op::ExtractU, offset, b_.constant(0), element);
      const Value in_group = b_.op(Op::ExtractU, index_, b_.constant(0), group);
      const Value row = b_.mul(b_.op(Op::ShrU, index_, group), stride_);
      const Value start = b_.op(Op::Shl, b_.add(row, b_.sub(offset, in_element)), group);
      return b_.add(b_.add(start, b_.op(Op::Shl, in_group, element)), in_element);
    };
    const Value place = choose(b_, swizzled_, swizzled, linear);
    return b_.function().is_constant(scalar_offset_, 0) ? place : b_.add(place, scalar_offset_);
  }

  Value is_inside(u32 first) {
    if (!rule_) return ir::Builder::kTrue;
    Value offset = b_.add(offset_, access_.formatted ? 0 : first);
    if (access_.scalar) offset = b_.bit_and(offset, ~3U);
    const Value checked = choose(
        b_, is_one_of(b_, rule_, BoundsRule::Bytes), [&] { return distance(offset); },
        [&] {
          const Value ignores_index = is_one_of(b_, rule_, BoundsRule::NotEmpty);
          return b_.select(ignores_index, b_.constant(0), index_);
        });
    const Value in_record = choose(
        b_, is_one_of(b_, rule_, BoundsRule::IndexAndOffset),
        [&] { return b_.below(offset, stride_); }, [] { return ir::Builder::kTrue; });
    return b_.bit_and(in_record, b_.below(checked, limit_));
  }

  ir::Access plain_access(ir::Space space, u32 bytes_log2) const {
    ir::Access access{.space = space, .coherent = access_.coherent, .atomic = access_.atomic};
    access.bytes_log2 = bytes_log2;
    if (!context_.gfx10 || access_.scalar) access.align_log2 = std::min(bytes_log2, 2U);
    return access;
  }

  Place place_in_memory(const Part& part) {
    Place place{plain_access(ir::Space::Global, part.bytes_log2),
                {},
                b_.bit_and(is_inside(part.first), b_.bit_not(scratch_))};
    if (access_.addr64) {
      const Value start = b_.add(base_, ir::zero_extend(b_, scalar_offset_));
      place.address = ir::advance(b_, b_.add(start, b_.pack(index_, offset_)), part.first);
      return place;
    }
    place.address = distance(b_.add(offset_, part.first));
    if (bound_ == nullptr) {
      place.address = b_.add(base_, ir::zero_extend(b_, place.address));
      return place;
    }
    const bool uniform = bound_->key.mode() == BufferMode::Uniform && context_.uniform_buffers;
    place.access.space = uniform ? ir::Space::Uniform : ir::Space::Storage;
    place.access.slot = bound_->slot;
    place.access.aliased = context_.aliased && !uniform;
    if (bound_->base_offset) place.address = b_.add(bound_->base_offset, place.address);
    // One select is cheaper than a branch and a select for each dword.
    if (place.inside != ir::Builder::kTrue)
      place.address = b_.select(place.inside, place.address, b_.constant(kUnboundOffset));
    place.inside = ir::Builder::kTrue;
    return place;
  }

  Place place_in_scratch(const Part& part) {
    const Value frame = b_.shr(scalar_offset_, std::countr_zero(b_.header().wave_size));
    return {plain_access(ir::Space::Scratch, part.bytes_log2),
            b_.add(b_.add(frame, offset_), part.first), scratch_};
  }

  /// Calls `make` for each place that the part may be in. The result is zero where it is in none.
  template <typename Make>
  Value at_places(const Part& part, Make make) {
    Value result;
    const auto try_place = [&](const Place& place) {
      const Value found = make(place, b_.bit_and(part.predicate, place.inside));
      if (found) result = ir::select_components(b_, place.inside, found, result);
    };
    if (scratch_ != ir::Builder::kTrue) try_place(place_in_memory(part));
    if (scratch_ != ir::Builder::kFalse) try_place(place_in_scratch(part));
    return result;
  }

  /// Whether the dwords of `part` lie together, and are all inside or all outside.
  bool stays_whole(const Part& part) {
    if (part.count == 1 || scratch_ == ir::Builder::kTrue) return true;
    if (swizzled_ != ir::Builder::kFalse) return false;
    if (bound_ != nullptr && bound_->key.mode() == BufferMode::HostChecksDwords) return false;
    return is_inside(part.first) == is_inside(part.first + 4 * (part.count - 1));
  }

  /// Loads, or with `data` stores.
  Value transfer(const Part& part, Value data) {
    if (!stays_whole(part)) {
      std::array<Value, ir::kMaxComponents> dwords;
      for (u32 i = 0; i < part.count; ++i) {
        dwords[i] = transfer({part.predicate, part.first + 4 * i, 2, 1},
                             data ? b_.component(data, i) : Value{});
      }
      return data ? Value{} : b_.compose(std::span(dwords).first(part.count));
    }
    return at_places(part, [&](const Place& place, Value predicate) {
      if (!data) {
        return ir::load(b_, place.access, ir::vector_of(ir::kB32, part.count), predicate,
                        place.address);
      }
      ir::store(b_, place.access, predicate, place.address, data);
      return Value{};
    });
  }

  Value atomic(Value predicate, Value operands) {
    const Value data = b_.component(operands, 0);
    const Value other = b_.type_of(operands).count > 1 ? b_.component(operands, 1) : Value{};
    return at_places({predicate, 0, 2, 1}, [&](const Place& place, Value active) {
      return ir::atomic(b_, place.access, active, place.address, data, other);
    });
  }

  FormatValues format() {
    if (!access_.typed) return descriptor_format(b_, fourth_word_, context_.gfx10);
    return typed_format(b_, isa::instruction_format(access_.format, context_.gfx10));
  }

  /// Calls `visit(part, applies)` for the parts that an element of `bytes` may have.
  template <typename Visit>
  void for_each_element_part(Value predicate, Value bytes, Visit visit) {
    if (const auto known = b_.function().constant(bytes)) {
      if (*known == 0) return;
      const u32 bytes_log2 = std::countr_zero(std::min(*known, 4U));
      return visit(Part{predicate, 0, bytes_log2, *known >> bytes_log2}, ir::Builder::kTrue);
    }
    const auto visit_if = [&](Value applies, u32 first, u32 bytes_log2) {
      visit(Part{b_.bit_and(predicate, applies), first, bytes_log2, 1}, applies);
    };
    visit_if(b_.eq(bytes, 1), 0, 0);
    visit_if(b_.eq(bytes, 2), 0, 1);
    for (u32 first = 0; first < 16; first += 4) {
      visit_if(b_.below(b_.constant(first + 3), bytes), first, 2);
    }
  }

  Value load_element(Value predicate) {
    const FormatValues fields = format();
    Four element;
    element.fill(b_.constant(0));
    for_each_element_part(predicate, element_bytes(b_, fields), [&](Part part, Value applies) {
      const Value loaded = transfer(part, {});
      for (u32 i = 0; i < part.count; ++i) {
        Value& word = element[part.first / 4 + i];
        word = b_.select(applies, b_.component(loaded, i), word);
      }
    });
    return decode_element(b_, fields, element, inst_.type.count, access_.d16);
  }

  Value store_element(Value predicate, Value data) {
    const FormatValues fields = format();
    const Four element = encode_element(b_, fields, data, access_.d16);
    for_each_element_part(predicate, element_bytes(b_, fields), [&](Part part, Value) {
      transfer(part, b_.compose(std::span(element).subspan(part.first / 4, part.count)));
    });
    return {};
  }

  ir::Builder& b_;
  const ir::Inst& inst_;
  ir::BufferAccess access_;
  const BoundBuffer* bound_;
  BufferContext context_;
  Value index_;
  Value offset_;
  Value scalar_offset_;

  Value base_;
  Value stride_;
  bool has_stride_ = true;
  Value limit_;
  Value fourth_word_;
  /// An isa::BoundsRule; none if nothing is left to check.
  Value rule_;
  Value swizzled_ = ir::Builder::kFalse;
  Value add_tid_ = ir::Builder::kFalse;
  Value scratch_ = ir::Builder::kFalse;
};

}  // namespace

Value lower_buffer_access(ir::Builder& b, const ir::Inst& inst, const BoundBuffer* bound,
                          BufferContext context) {
  return BufferLowering(b, inst, bound, context).lower();
}

}  // namespace relane::resources
