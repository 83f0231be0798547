#include "lift/probe.hpp"

#include <array>

#include "ir/access.hpp"
#include "lift/context.hpp"

namespace relane::lift {
namespace {

ir::Value probed_group(ir::Builder& b, const inspect::Probe& probe) {
  ir::Value number = b.op_imm(ir::Op::GroupId, 2);
  for (const u32 axis : {1, 0}) {
    number =
        b.add(b.mul(number, b.op_imm(ir::Op::GroupCount, axis)), b.op_imm(ir::Op::GroupId, axis));
  }
  return b.sub(number, b.constant(probe.first_group));
}

void append_entry(Context& context, const inspect::Probe& probe, u32 offset, u32 mask_half,
                  ir::Value value) {
  ir::Builder& b = context.b;
  const ir::Value group = probed_group(b, probe);
  const ir::Value logging = b.bit_and(context.exec(), b.below(group, probe.group_count));
  const ir::Value index =
      b.make({.op = ir::Op::Atomic,
              .type = ir::kB32,
              .imm = ir::Access{.atomic = ir::AtomicOp::Add, .align_log2 = 2}.pack(),
              .args = {{logging, b.constant64(probe.address), b.constant(1)}}});

  const ir::Value thread =
      b.add(b.mul(group, inspect::ProbeEntry::kThreadsInGroup), b.op(ir::Op::LocalIndex));
  const std::array fields{b.constant(offset), thread, b.constant(mask_half), value};
  // The log does not cross a multiple of 4 GiB.
  const ir::Value low =
      b.add(b.mul(b.add(index, 1), sizeof(inspect::ProbeEntry)), low_half(probe.address));
  b.make({.op = ir::Op::Store,
          .imm = ir::Access{.align_log2 = 4}.pack(),
          .args = {{b.bit_and(logging, b.below(index, probe.capacity)),
                    b.pack(low, b.constant(high_half(probe.address))), b.compose(fields)}}});
}

}  // namespace

void log_results(Context& context, const inspect::Probe& probe,
                 const isa::Instruction& instruction) {
  if (!probe.logs(instruction)) return;
  ir::Builder& b = context.b;
  for (const isa::Operand& result : {instruction.dst, instruction.sdst}) {
    if (!result.is_vgpr() && !result.is_sgpr()) continue;
    for (u32 dword = 0; dword < result.size; ++dword) {
      const RegisterState state =
          result.is_sgpr() ? context.registers[result.index + dword] : RegisterState{};
      if (state.mask) {
        append_entry(context, probe, instruction.offset, 1 + state.half,
                     b.select(state.mask, b.constant(1), b.constant(0)));
      } else {
        append_entry(context, probe, instruction.offset, 0,
                     context.read(instruction, result, dword));
      }
    }
  }
}

}  // namespace relane::lift
