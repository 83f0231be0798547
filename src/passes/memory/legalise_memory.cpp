#include "passes/memory/legalise_memory.hpp"

#include "ir/memory.hpp"
#include "ir/rewriter.hpp"
#include "passes/memory/byte_string.hpp"

namespace relane::passes {
namespace {

using ir::Op;
using ir::Value;

ir::Type type_of_shape(AccessShape shape) {
  return ir::vector_of(shape.component_bytes == 8 ? ir::kB64 : ir::kB32, shape.components);
}

/// Whether `inst`, whose address operand is known to have `alignment`, can stay as it is.
bool is_legal_access(const ir::Function& function, const ir::Inst& inst, ir::Alignment alignment,
                     const MemoryTarget& target) {
  const auto access = ir::Access::unpack(inst.imm);
  const bool rounds = alignment.trailing_zeroes() < access.align_log2;
  // Indexing an array drops an offset's low bits for free, up to the size of an element.
  if (rounds && ir::has_pointers(access.space)) return false;
  if (inst.op == Op::Atomic) return true;

  const bool store = inst.op == Op::Store;
  if (store && inst.args[3]) return false;
  const u32 component_bytes = 1U << access.bytes_log2;
  const u32 components = (store ? function[inst.args[2]].type : inst.type).count;
  alignment = alignment.rounded_down(access.align_log2);
  const AccessShape shape = target.first_access(
      {access.space, store, component_bytes * components, component_bytes, alignment});
  return shape.component_bytes == component_bytes && shape.components == components &&
         shape.alignment <= alignment.divisor() &&
         (!rounds || shape.alignment >= 1U << access.align_log2);
}

/// Rebuilds one illegal access at a time.
class AccessSplitter {
 public:
  AccessSplitter(ir::Builder& builder, const MemoryTarget& target)
      : b_(builder), target_(target), bytes_(builder) {}

  Value split(const ir::Inst& inst, ir::Alignment alignment) {
    access_ = ir::Access::unpack(inst.imm);
    component_bytes_ = 1U << access_.bytes_log2;
    GuardedAddress at{inst.args[0], inst.args[1], alignment.rounded_down(access_.align_log2)};
    if (alignment.trailing_zeroes() < access_.align_log2) {
      at.address = ir::round_down(b_, at.address, 1U << access_.align_log2);
    }
    bytes_.clear();
    if (inst.op == Op::Atomic) {
      return ir::atomic(b_, access_, at.predicate, at.address, inst.args[2], inst.args[3]);
    }
    const u32 count = (inst.op == Op::Load ? inst.type : b_.type_of(inst.args[2])).count;
    if (is_paged() && !inst.args[3]) begin_span(at, component_bytes_ * count);
    end_ = {};
    if (target_.keeps_guest_rules()) {
      if (at.alignment.divisor() < component_bytes_) end_ = end_of_memory();
      if (may_wrap(at, component_bytes_ * count)) {
        const Value highest = b_.constant(ir::kUnboundOffset + at.alignment.offset);
        at.address = b_.op(Op::MinU, at.address, highest);
      }
    }
    if (inst.op == Op::Load) {
      load(at, component_bytes_ * count);
      const Value loaded = bytes_.take_vector(0, component_bytes_, count);
      return end_ ? unless_straddling(at, loaded) : loaded;
    }
    store_masked(at, inst.args[2], inst.args[3] ? b_[inst.args[3]].imm : ~0U);
    return {};
  }

 private:
  struct GuardedAddress {
    Value predicate;
    Value address;
    ir::Alignment alignment;
  };

  GuardedAddress advance(GuardedAddress at, i32 bytes) {
    return {at.predicate, ir::advance(b_, at.address, bytes), at.alignment.plus(bytes)};
  }

  bool is_paged() const { return ir::has_pointers(access_.space) && target_.is_paged(); }

  void begin_span(GuardedAddress at, u32 bytes) {
    const bool stays_in_page = at.alignment.offset + bytes <= at.alignment.multiple();
    b_.op_imm(Op::Span, stays_in_page ? 1 : bytes, at.predicate, at.address);
    access_.buffer = ir::kInSpanMark;
  }

  bool may_wrap(GuardedAddress at, u32 bytes) const {
    const bool buffer = access_.space == ir::Space::Storage || access_.space == ir::Space::Uniform;
    return buffer && at.alignment.offset + bytes > at.alignment.multiple();
  }

  /// None for a pointer.
  Value end_of_memory() {
    switch (access_.space) {
      case ir::Space::Storage: return b_.shl(b_.op_imm(Op::BufferSize, access_.buffer), 2);
      case ir::Space::Shared: return b_.constant(b_.header().shared_bytes);
      case ir::Space::Scratch: return b_.constant(b_.header().scratch_bytes);
      case ir::Space::Gds: return b_.constant(ir::kGdsBytes);
      default: return {};
    }
  }

  /// Whether `bytes` from `at` on all lie before the end.
  Value fits_before_end(GuardedAddress at, u32 bytes) {
    const Value last = b_.op(Op::MinU, end_, b_.constant(bytes - 1));
    return b_.below(at.address, b_.sub(end_, last));
  }

  Value unless_straddling(GuardedAddress at, Value loaded) {
    const ir::Type type = b_.type_of(loaded);
    std::array<Value, ir::kMaxComponents> parts;
    for (u32 i = 0; i < type.count; ++i) {
      const Value fits = fits_before_end(at, (i + 1) * component_bytes_);
      const Value zero = ir::zero_of(b_, type.element());
      parts[i] = b_.select(fits, b_.component(loaded, i), zero);
    }
    return b_.compose(std::span(parts).first(type.count));
  }

  AccessShape ask(bool store, u32 bytes, ir::Alignment alignment) const {
    return target_.first_access({access_.space, store, bytes, component_bytes_, alignment});
  }

  ir::Access access_at(GuardedAddress at, u32 component_bytes) const {
    ir::Access access = access_;
    access.bytes_log2 = std::countr_zero(component_bytes);
    access.align_log2 = at.alignment.trailing_zeroes();
    return access;
  }

  void load(GuardedAddress at, u32 total) {
    const auto end = static_cast<i32>(total);
    for (i32 position = 0; position < end;) {
      const ir::Alignment here = at.alignment.plus(position);
      const AccessShape shape = ask(false, end - position, here);
      if (shape.alignment > here.multiple()) {
        load_shifted(advance(at, position), position, end - position, shape.alignment);
        return;
      }
      position -= static_cast<i32>(here.offset % shape.alignment);
      bytes_.place(load_shape(advance(at, position), shape), shape.component_bytes, position);
      position += static_cast<i32>(shape.bytes());
    }
  }

  Value load_shape(GuardedAddress at, AccessShape shape) {
    return ir::load(b_, access_at(at, shape.component_bytes), type_of_shape(shape), at.predicate,
                    at.address);
  }

  /// Loads the aligned blocks around `bytes` whose place in a block is known only at run time.
  void load_shifted(GuardedAddress at, i32 position, u32 bytes, u32 alignment) {
    const u32 block = std::max(alignment, 4U);
    const u32 least_excess = at.alignment.offset;
    const u32 most_excess = block - at.alignment.multiple() + least_excess;
    const u32 sure = align_up(least_excess + bytes, block);
    const Value excess = b_.bit_and(ir::low_word(b_, at.address), block - 1);
    const GuardedAddress base{at.predicate, ir::round_down(b_, at.address, block),
                              ir::Alignment::of(0, std::countr_zero(block))};

    std::vector<Value> words;
    append_words(words, base, sure, ir::Builder::kTrue);
    if (most_excess + bytes > sure) {
      // A block that holds none of the bytes may not be mapped.
      append_words(words, advance(base, static_cast<i32>(sure)), block,
                   b_.below(b_.constant(sure - bytes), excess));
    }
    for (u32 distance = block / 8; distance > 0; distance /= 2) {
      const Value skips = b_.ne(b_.bit_and(excess, 4 * distance), 0);
      for (u32 i = 0; i + distance < words.size(); ++i) {
        words[i] = b_.select(skips, words[i + distance], words[i]);
      }
    }
    // Shifts take their count modulo 32, which drops whole words and turns ~n into 31 - n.
    const Value shift = b_.shl(excess, 3);
    for (u32 i = 0; 4 * i < bytes; ++i) {
      Value word = b_.op(Op::ShrU, words[i], shift);
      if (i + 1 < words.size()) {
        word = b_.bit_or(word, b_.op(Op::Shl, b_.shl(words[i + 1], 1), b_.bit_not(shift)));
      }
      bytes_.place(word, 4, position + static_cast<i32>(4 * i));
    }
  }

  void append_words(std::vector<Value>& words, GuardedAddress at, u32 bytes, Value needed) {
    AccessSplitter aligned(b_, target_);
    aligned.access_ = access_;
    at.predicate = b_.bit_and(at.predicate, needed);
    aligned.load(at, bytes);
    for (u32 position = 0; position < bytes; position += 4) {
      words.push_back(b_.select(needed, aligned.bytes_.take(position, 4), b_.constant(0)));
    }
  }

  void store_masked(GuardedAddress at, Value data, u32 mask) {
    bytes_.place(data, component_bytes_, 0);
    mask &= low_mask(b_.type_of(data).count);
    while (mask != 0) {
      const u32 first = std::countr_zero(mask);
      const u32 count = std::countr_one(mask >> first);
      mask &= ~low_mask(first + count);
      const u32 position = first * component_bytes_;
      store_run(advance(at, static_cast<i32>(position)), position, count * component_bytes_);
    }
  }

  /// An address that could not be proved aligned nearly always is, so that case gets its own path.
  void store_run(GuardedAddress at, u32 position, u32 bytes) {
    if (is_paged() && bytes >= 8 && bytes % 4 == 0 && at.alignment.multiple() < 4 &&
        fits(ask(true, 1, {}), 1, {})) {
      return store_shifted(at, position, bytes);
    }
    if (bytes >= 4 && at.alignment.multiple() < 4 && at.alignment.offset == 0 &&
        !fits(ask(true, bytes, at.alignment), bytes, at.alignment, 4)) {
      const Value aligned = b_.eq(b_.bit_and(ir::low_word(b_, at.address), 3), 0);
      store({b_.bit_and(at.predicate, aligned), at.address, ir::Alignment::of(0, 2)}, position,
            bytes);
      at.predicate = b_.bit_and(at.predicate, b_.bit_not(aligned));
    }
    if (!end_) return store(at, position, bytes);
    for (u32 done = 0; done < bytes; done += component_bytes_) {
      GuardedAddress component = advance(at, static_cast<i32>(done));
      component.predicate = b_.bit_and(at.predicate, fits_before_end(at, done + component_bytes_));
      store(component, position + done, component_bytes_);
    }
  }

  /// A run of n dwords covers n - 1 aligned dwords wherever it starts. What is left is one more
  /// dword if it is aligned, or else four bytes between its two ends.
  void store_shifted(GuardedAddress at, u32 position, u32 bytes) {
    const Value excess = b_.bit_and(ir::low_word(b_, at.address), 3);
    const Value aligned = b_.eq(excess, 0);
    const Value base = ir::round_down(b_, at.address, 4);
    const Value shift = b_.shl(excess, 3);
    const ir::Access dword = access_at({.alignment = ir::Alignment::of(0, 2)}, 4);
    const Value first = bytes_.take(position, 4);
    ir::store(b_, dword, b_.bit_and(at.predicate, aligned), base, first);
    Value before = first;
    for (u32 done = 4; done < bytes; done += 4) {
      const Value own = bytes_.take(position + done, 4);
      const Value halved = b_.shr(before, 1);
      const Value carried = b_.op(Op::ShrU, halved, b_.bit_not(shift));
      const Value word = b_.bit_or(carried, b_.op(Op::Shl, own, shift));
      ir::store(b_, dword, at.predicate, ir::advance(b_, base, done), word);
      before = own;
    }

    const Value misaligned = b_.bit_and(at.predicate, b_.bit_not(aligned));
    for (u32 i = 0; i < 4; ++i) {
      const Value at_start = i == 0 ? ir::Builder::kTrue : b_.below(excess, 4 - i);
      const Value near = b_.constant(i);
      const Value offset = b_.select(at_start, near, b_.constant(bytes - 4 + i));
      const Value address = b_.add(at.address, ir::zero_extend(b_, offset));
      const Value byte = b_.shr(b_.select(at_start, first, before), 8 * i);
      ir::store(b_, access_at({}, 1), misaligned, address, byte);
    }
  }

  static bool fits(AccessShape shape, u32 bytes, ir::Alignment alignment, u32 at_least = 1) {
    return shape.bytes() >= at_least && shape.bytes() <= bytes &&
           shape.alignment <= alignment.divisor();
  }

  void store(GuardedAddress at, u32 position, u32 bytes) {
    for (u32 done = 0; done < bytes;) {
      const GuardedAddress here = advance(at, static_cast<i32>(done));
      const AccessShape shape = ask(true, bytes - done, here.alignment);
      if (fits(shape, bytes - done, here.alignment)) {
        const Value data =
            bytes_.take_vector(position + done, shape.component_bytes, shape.components, true);
        ir::store(b_, access_at(here, shape.component_bytes), here.predicate, here.address, data);
        done += shape.bytes();
      } else if (target_.keeps_guest_rules() && here.alignment.multiple() < 4 &&
                 here.alignment.offset + bytes - done > here.alignment.multiple()) {
        const u32 count = std::min(bytes - done, 4U);
        store_across_words(here, bytes_.take(position + done, count), count);
        done += count;
      } else {
        const u32 span = std::min(here.alignment.multiple(), 4U);
        const u32 count = std::min(bytes - done, span - here.alignment.offset % span);
        store_within_word(here, bytes_.take(position + done, count), count);
        done += count;
      }
    }
  }

  void store_within_word(GuardedAddress at, Value data, u32 bytes) {
    const bool known = at.alignment.multiple() >= 4;
    const u32 excess = at.alignment.offset % 4;
    const Value shift = known ? b_.constant(8 * excess) : b_.shl(ir::low_word(b_, at.address), 3);
    const Value word =
        known ? ir::advance(b_, at.address, -i64{excess}) : ir::round_down(b_, at.address, 4);
    const Value mask = b_.op(Op::Shl, b_.constant(low_mask(8 * bytes)), shift);
    replace_bits(at.predicate, word, mask, b_.op(Op::Shl, data, shift));
  }

  /// Up to four bytes, of which some may fall into the next dword.
  void store_across_words(GuardedAddress at, Value data, u32 bytes) {
    store_within_word(at, data, bytes);
    const Value shift = b_.bit_not(b_.shl(ir::low_word(b_, at.address), 3));
    const auto spilled = [&](Value bits) { return b_.op(Op::ShrU, b_.shr(bits, 1), shift); };
    const Value mask = spilled(b_.constant(low_mask(8 * bytes)));
    const Value spills = b_.bit_and(at.predicate, b_.ne(mask, 0));
    const Value next = ir::advance(b_, ir::round_down(b_, at.address, 4), 4);
    replace_bits(spills, next, mask, spilled(data));
  }

  void replace_bits(Value predicate, Value word, Value mask, Value bits) {
    ir::Access access = access_;
    if (target_.keeps_guest_rules()) {
      access.atomic = ir::AtomicOp::MaskOr;
      ir::atomic(b_, access, predicate, word, mask, bits);
      return;
    }
    access.atomic = ir::AtomicOp::And;
    ir::atomic(b_, access, predicate, word, b_.bit_not(mask));
    access.atomic = ir::AtomicOp::Or;
    ir::atomic(b_, access, predicate, word, bits);
  }

  ir::Builder& b_;
  const MemoryTarget& target_;
  ByteString bytes_;
  ir::Access access_;
  u32 component_bytes_ = 4;
  /// The size of the memory, if a component may straddle its end.
  Value end_;
};

}  // namespace

ir::Function legalise_memory(ir::Function function, const MemoryTarget& target) {
  const ir::ValueMap<ir::Alignment> alignments = ir::find_address_alignments(function);
  SmallVector<Value> illegal;
  for (const Value value : function.events) {
    ir::Inst& inst = function.code[value.id];
    if (!has(inst.op, ir::kAccess)) continue;
    const ir::Alignment alignment = alignments[inst.args[1]];
    if (is_legal_access(function, inst, alignment, target)) {
      auto access = ir::Access::unpack(inst.imm);
      access.align_log2 = alignment.rounded_down(access.align_log2).trailing_zeroes();
      inst.imm = access.pack();
    } else {
      illegal.push_back(value);
    }
  }
  if (illegal.empty()) return function;

  ir::Rewriter rewriter(function);
  AccessSplitter splitter(rewriter.builder(), target);
  static constexpr ir::Shown kAccesses{Op::Load, Op::Store, Op::Atomic};
  return rewriter.run_on(kAccesses, [&](Value old, const ir::Inst& inst) {
    if (!std::ranges::binary_search(illegal, old.id, {}, &Value::id))
      return rewriter.keep(old, inst);
    return splitter.split(inst, alignments[function[old].args[1]]);
  });
}

}  // namespace relane::passes
