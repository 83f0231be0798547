// Splits an access through a V# into the parts that its format and bounds call for.
#include "resources/lower/buffer_access.hpp"

#include <algorithm>
#include <bit>

#include "ir/fault.hpp"
#include "ir/memory.hpp"
#include "resources/lower/choose.hpp"
#include "resources/lower/formats.hpp"

namespace relane::resources {
namespace {

using ir::Op;
using ir::Value;

class BufferLowering {
 public:
  BufferLowering(ir::Builder& builder, const ir::Inst& inst, const BoundBuffer* bound,
                 BufferContext context)
      : b_(builder),
        inst_(inst),
        access_(ir::BufferAccess::unpack(inst.imm)),
        bound_(bound),
        context_(context),
        addressing_(builder, inst, bound, context.arch) {}

  Value lower() {
    const Value predicate = inst_.args[0];
    const Value data = inst_.args[3];
    if (!access_.scalar) check_flags();
    if (access_.one_address) report_if(addressing_.adds_lane());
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
    /// It may be read even where it is not inside.
    bool is_harmless = false;
  };

  void report_if(Value unsupported) {
    if (unsupported == ir::Builder::kFalse) return;
    ir::report_fault(b_, FaultKind::UnsupportedBuffer, b_.bit_and(inst_.args[0], unsupported),
                     addressing_.fourth_word());
  }

  void check_flags() {
    const u32 bits = isa::buffer_masks(context_.arch).unsupported;
    if (bound_ != nullptr && (bound_->key.words[1] & bits) == 0) return;
    const Value flags = b_.bit_and(addressing_.fourth_word(), bits);
    // With TYPE 2 or 3, the top bit, a store is known to vanish.
    report_if(inst_.op == Op::BufferStore ? b_.op(Op::LtS, b_.constant(0), flags)
                                          : b_.ne(flags, 0));
  }

  ir::Access plain_access(ir::Space space, u32 bytes_log2) const {
    ir::Access access{.space = space, .coherent = access_.coherent, .atomic = access_.atomic};
    access.bytes_log2 = bytes_log2;
    if (access_.scalar || isa::traits_of(context_.arch).aligns_buffer_accesses) {
      access.align_log2 = std::min(bytes_log2, 2U);
    }
    return access;
  }

  Value is_in_memory(const Part& part) {
    const Value in_range = addressing_.is_inside(part.first, part.bytes_log2);
    return b_.bit_and(b_.bit_and(in_range, addressing_.is_usable()),
                      b_.bit_not(addressing_.is_scratch()));
  }

  Place place_in_memory(const Part& part) {
    ir::Access access = plain_access(ir::Space::Global, part.bytes_log2);
    const Value inside = is_in_memory(part);
    if (!addressing_.has_binding()) {
      const Value pointer = addressing_.pointer(part.first);
      if (context_.reports_stray_writes && inst_.args[3]) {
        const Value strays = addressing_.is_past_range(pointer, part.count << part.bytes_log2);
        ir::report_fault(b_, FaultKind::WritePastBuffer,
                         b_.bit_and(b_.bit_and(part.predicate, inside), strays), pointer);
      }
      return {access, pointer, inside};
    }

    const BufferMode mode = bound_->key.mode();
    const bool uniform = context_.uniform_buffers &&
                         (mode == BufferMode::Uniform || mode == BufferMode::CheckedUniform);
    access.space = uniform ? ir::Space::Uniform : ir::Space::Storage;
    access.buffer = bound_->number;
    access.aliased = context_.aliased && !uniform;
    Value offset = addressing_.binding_offset(part.first);
    if (uniform) return {access, offset, inside, true};
    // One select is cheaper than a branch and a select for each dword.
    if (inside != ir::Builder::kTrue) {
      offset = b_.select(inside, offset, b_.constant(ir::kUnboundOffset));
    }
    return {access, offset, ir::Builder::kTrue};
  }

  Place place_in_scratch(const Part& part) {
    return {plain_access(ir::Space::Scratch, part.bytes_log2),
            addressing_.scratch_offset(part.first),
            b_.bit_and(addressing_.is_scratch(), addressing_.is_usable())};
  }

  /// Calls `make` for each place that the part may be in. The result is zero where it is in none.
  template <typename Make>
  Value at_places(const Part& part, Make make) {
    Value result;
    const auto try_place = [&](const Place& place) {
      const Value found = make(
          place, place.is_harmless ? part.predicate : b_.bit_and(part.predicate, place.inside));
      if (found) result = ir::select_components(b_, place.inside, found, result);
    };
    if (addressing_.is_scratch() != ir::Builder::kTrue) try_place(place_in_memory(part));
    if (addressing_.is_scratch() != ir::Builder::kFalse) try_place(place_in_scratch(part));
    return result;
  }

  /// Loads, or with `data` stores.
  Value transfer(const Part& part, Value data) {
    if (!addressing_.stays_whole(part.first, part.count)) {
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
    return at_places({predicate, 0, b_.type_of(data) == ir::kB64 ? 3U : 2U, 1},
                     [&](const Place& place, Value active) {
                       return ir::atomic(b_, place.access, active, place.address, data, other);
                     });
  }

  /// `count` is how many registers the access has.
  FormatValues format(u32 count) {
    const FormatValues fields =
        access_.typed ? typed_format(b_, access_.format, context_.arch)
                      : descriptor_format(b_, addressing_.fourth_word(), context_.arch);
    report_if(is_reserved(b_, fields, count));
    addressing_.set_element_bytes(fields.bytes);
    return fields;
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
    const FormatValues fields = format(inst_.type.count);
    Four element;
    element.fill(b_.constant(0));
    for_each_element_part(predicate, fields.bytes, [&](Part part, Value applies) {
      const Value loaded = transfer(part, {});
      for (u32 i = 0; i < part.count; ++i) {
        Value& word = element[part.first / 4 + i];
        word = b_.select(applies, b_.component(loaded, i), word);
      }
    });
    const auto in_range = [&] {
      return b_.bit_or(is_in_memory({predicate, 0, 2, 1}), addressing_.is_scratch());
    };
    // Of all formats, only this one does not turn zero bits into zero.
    const Value has_zero = b_.bit_not(is_one_of(b_, fields.number, isa::NumberFormat::SnormOgl));
    const Value present = isa::has_unified_formats(fields.arch) || has_zero == ir::Builder::kTrue
                              ? ir::Builder::kTrue
                              : in_range();
    return decode_element(b_, fields, element, present, inst_.type.count, access_.d16);
  }

  Value store_element(Value predicate, Value data) {
    const FormatValues fields = format(b_.type_of(data).count);
    const Four element = encode_element(b_, fields, data, access_.d16);
    for_each_element_part(predicate, fields.bytes, [&](Part part, Value) {
      transfer(part, b_.compose(std::span(element).subspan(part.first / 4, part.count)));
    });
    return {};
  }

  ir::Builder& b_;
  const ir::Inst& inst_;
  ir::BufferAccess access_;
  const BoundBuffer* bound_;
  BufferContext context_;
  BufferAddressing addressing_;
};

}  // namespace

Value lower_buffer_access(ir::Builder& b, const ir::Inst& inst, const BoundBuffer* bound,
                          BufferContext context) {
  return BufferLowering(b, inst, bound, context).lower();
}

}  // namespace relane::resources
