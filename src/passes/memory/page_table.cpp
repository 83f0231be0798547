#include "passes/memory/page_table.hpp"

#include "ir/fault.hpp"
#include "ir/memory.hpp"

namespace relane::passes {

using ir::Builder;
using ir::Value;

PagesOfAccess::PagesOfAccess(Builder& builder, const PageTableShape& shape, Value predicate,
                             Value address, u32 bytes)
    : b_(builder), shape_(shape), start_(address), first_(look_up(address)) {
  Value misses = b_.bit_not(is_mapped(first_));
  Value missed = address;
  const Value last = ir::advance(b_, address, i64{bytes} - 1);
  if (const Value straddles = is_in_second_page(last); straddles != Builder::kFalse) {
    b_.begin_if(straddles);
    const Entry next = look_up(last);
    b_.end_if();
    second_.low = b_.phi(next.low, first_.low);
    second_.high = b_.phi(next.high, first_.high);
    missed = b_.select(misses, address, ir::round_down(b_, last, 1U << shape.page_bits));
    misses = b_.bit_or(misses, b_.bit_not(is_mapped(second_)));
  }
  ir::report_fault(b_, FaultKind::UnmappedPage, b_.bit_and(predicate, misses), missed);
}

PagesOfAccess::Place PagesOfAccess::translate(Value address) const {
  Entry entry = first_;
  if (second_.low) {
    const Value in_second = is_in_second_page(address);
    entry.low = b_.select(in_second, second_.low, first_.low);
    entry.high = b_.select(in_second, second_.high, first_.high);
  }
  const Value within = ir::zero_extend(b_, address_field(address, 0, shape_.page_bits));
  const Value page = b_.pack(entry.low, entry.high);
  return {b_.add(page, within), is_mapped(entry)};
}

Value PagesOfAccess::is_mapped(Entry entry) const {
  return b_.ne(b_.bit_or(entry.low, entry.high), 0);
}

Value PagesOfAccess::is_in_second_page(Value address) const {
  const Value own = b_.low(address);
  const Value changed = b_.bit_xor(own, b_.low(start_));
  return b_.ne(b_.bit_and(changed, 1U << shape_.page_bits), 0);
}

PagesOfAccess::Entry PagesOfAccess::look_up(Value address) const {
  const u32 directory_shift = shape_.address_bits - shape_.directory_bits;
  Value index = address_field(address, shape_.page_bits, directory_shift - shape_.page_bits);
  if (shape_.directory_bits > 0) {
    const Value place = address_field(address, directory_shift, shape_.directory_bits);
    const Value leaf = read_table(place, ir::kB32);
    const Value has_leaf = b_.ne(leaf, 0);
    // Without a leaf, the directory's own entry is read again, and it is zero.
    index = b_.select(has_leaf, b_.add(index, leaf), place);
  }
  const Value entry = read_table(index, ir::vector_of(ir::kB32, 2));
  const Value low = b_.component(entry, 0);
  return {low, b_.component(entry, 1)};
}

Value PagesOfAccess::read_table(Value index, ir::Type type) const {
  const ir::Access access{
      .space = ir::Space::Storage, .align_log2 = 3, .buffer = ir::kPageTableBuffer};
  // The table is whole, so it is safe to read for any address, and cheaper without a branch.
  return ir::load(b_, access, type, Builder::kTrue, b_.shl(index, 3));
}

Value PagesOfAccess::address_field(Value address, u32 first, u32 count) const {
  if (first >= 32) return b_.field(b_.high(address), first - 32, count);
  const Value low = b_.low(address);
  if (first + count <= 32) return b_.field(low, first, count);
  const Value rest = b_.field(b_.high(address), 0, first + count - 32);
  const Value from_low = b_.shr(low, first);
  return b_.bit_or(from_low, b_.shl(rest, 32 - first));
}

}  // namespace relane::passes
