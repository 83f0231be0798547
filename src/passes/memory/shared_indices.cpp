#include "passes/memory/shared_indices.hpp"

#include "ir/memory.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

SharedIndices::SharedIndices(const ir::Function& source, const ir::ValueMap<u32>& bounds,
                             ir::Rewriter& rewriter)
    : source_(source),
      bounds_(bounds),
      alignments_(ir::find_address_alignments(source)),
      rewriter_(rewriter),
      b_(rewriter.builder()),
      dwords_(divide_up(source.header.shared_bytes, 4U)) {}

void SharedIndices::add_padding() {
  b_.header().shared_bytes = 4 * dwords_ + kPaddingBytes;
  // Every invocation writes the zeroes itself, so none has to wait for another.
  const ir::Access access{.space = ir::Space::Shared, .buffer = ir::kIndexedMark};
  for (u32 i = 0; i < kGroupBytes / 4; ++i) {
    const Value index = b_.constant(dwords_ + i);
    ir::store(b_, access, ir::Builder::kTrue, index, b_.constant(0));
  }
}

Value SharedIndices::exact(Value address, u32 depth) {
  const ir::Inst& inst = source_[address];
  const auto [first, second, unused1, unused2] = inst.args;
  // The division can move inwards only where nothing wraps.
  if (bounds_[address] != ~0U && depth > 0) {
    const u32 constant = source_.constant(second).value_or(1);
    if (inst.op == Op::Shl && constant >= 2) return b_.shl(rewriter_.mapped(first), constant - 2);
    if (inst.op == Op::Mul && constant % 4 == 0)
      return b_.mul(rewriter_.mapped(first), constant / 4);
    if (inst.op == Op::Add && (is_multiple_of_four(first) || is_multiple_of_four(second))) {
      const Value base = exact(first, depth - 1);
      return b_.add(base, exact(second, depth - 1));
    }
  }
  return b_.shr(rewriter_.mapped(address), 2);
}

Value SharedIndices::clamped(Value address, bool store) {
  const ir::Inst& inst = source_[address];
  const auto offset = inst.op == Op::Add ? source_.constant(inst.args[1]) : std::nullopt;
  // Dwords of one aligned group are all inside or all outside, so they share the clamp.
  const u32 group_bytes = offset ? std::min({alignments_[inst.args[0]].divisor(),
                                             ir::Alignment::of(4 * dwords_).divisor(), kGroupBytes})
                                 : 1;
  const u32 within = offset.value_or(0) % group_bytes;
  const Value group = b_.shr(b_.add(rewriter_.mapped(address), 0 - within), 2);
  const Value safe =
      store ? b_.select(b_.below(group, dwords_), group, b_.constant(dwords_ + kGroupBytes / 4))
            : b_.op(Op::MinU, group, b_.constant(dwords_));
  return b_.add(safe, within / 4);
}

}  // namespace relane::passes
