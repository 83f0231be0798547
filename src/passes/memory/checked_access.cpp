#include "passes/memory/checked_access.hpp"

namespace relane::passes {

using ir::Op;
using ir::Value;

Value make_checked(ir::Builder& b, const ir::Inst& access, Value guest_address, u32 size) {
  auto memory = ir::Access::unpack(access.imm);
  const u32 bytes = 1U << memory.bytes_log2;
  const u32 count = ir::span_of(b.function(), access) / bytes;
  const bool stores = access.op == Op::Store;
  const u32 written = stores && access.args[3] ? b[access.args[3]].imm : ~0U;
  const Value first = ir::round_down(b, access.args[1], 1U << memory.align_log2);
  guest_address = ir::round_down(b, guest_address, 1U << memory.align_log2);
  memory.align_log2 = std::min<u8>(memory.align_log2, memory.bytes_log2);

  std::array<Value, ir::kMaxComponents> results;
  for (u32 index = 0; index < count; ++index) {
    if (!test_bit(written, index)) continue;
    const u32 end = (index + 1) * bytes;
    const Value fits = end <= size ? b.below(guest_address, size - end + 1) : ir::Builder::kFalse;
    ir::Inst part = access;
    part.type = access.type.element();
    part.imm = memory.pack();
    part.args[0] = b.bit_and(access.args[0], fits);
    part.args[1] = b.add(first, index * bytes);
    if (stores) {
      part.args[2] = b.component(access.args[2], index);
      part.args[3] = {};
    }
    const Value result = b.make(part);
    if (!stores) results[index] = ir::select_components(b, fits, result);
  }
  return stores ? Value{} : b.compose(std::span(results).first(count));
}

}  // namespace relane::passes
