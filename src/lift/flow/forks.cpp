#include "lift/flow/forks.hpp"

#include "isa/hardware_registers.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;

constexpr u32 kEntrySgprs = 4;

Value fork_depth(Context& context) {
  return context.b.shr(context.registers[kFlowMode].value, isa::kForkDepthShift);
}

void step_fork_depth(Context& context, Value condition, u32 step) {
  const Value depth = fork_depth(context);
  set_mode_field(context, context.b.select(condition, context.b.add(depth, step), depth),
                 isa::kForkDepthShift, 3);
}

}  // namespace

Value lift_fork(Context& context, const isa::Instruction& instruction, Value target) {
  ir::Builder& b = context.b;
  const Value exec = context.exec();
  const Value condition = context.read_mask(instruction, instruction.src[0]);
  const Value passing = b.bit_and(exec, condition);
  const Value failing = b.bit_and(exec, b.bit_not(condition));
  const Value passed = count_lanes(context, passing);
  const Value failed = count_lanes(context, failing);
  const Value pushes = b.ne(b.op(Op::MinU, passed, failed), 0);
  const Value failing_first = b.below(failed, passed);

  const Value parked = b.select(failing_first, passing, failing);
  const Value resume =
      b.select(failing_first, target, code_address_of(b, instruction.next_offset()));
  const std::array<Value, kEntrySgprs> entry{b.op_imm(Op::Ballot, 0, parked),
                                             b.op_imm(Op::Ballot, 1, parked), b.low(resume),
                                             b.high(resume)};
  for (u32 reg = 0; reg < isa::kForkStackSgprs; ++reg) {
    const Value hit = b.bit_and(pushes, b.eq(fork_depth(context), reg / kEntrySgprs));
    if (hit == ir::Builder::kFalse) continue;
    context.set_scalar(reg, b.select(hit, entry[reg % kEntrySgprs], context.scalar(reg)));
  }
  step_fork_depth(context, pushes, 1);
  context.narrow_exec(b.bit_not(b.bit_and(pushes, parked)));
  return b.bit_or(b.eq(failed, 0), b.bit_and(pushes, b.bit_not(failing_first)));
}

Value lift_join(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const Value depth_before_fork = context.read(instruction, instruction.src[0]);
  const Value pops = b.ne(fork_depth(context), depth_before_fork);
  step_fork_depth(context, pops, ~0U);
  const Value next = code_address_of(b, instruction.next_offset());
  std::array<Value, kEntrySgprs> entry{context.scalar(isa::kExecLo), context.scalar(isa::kExecHi),
                                       b.low(next), b.high(next)};
  for (u32 reg = 0; reg < isa::kForkStackSgprs; ++reg) {
    const Value hit = b.bit_and(pops, b.eq(fork_depth(context), reg / kEntrySgprs));
    Value& word = entry[reg % kEntrySgprs];
    word = b.select(hit, context.scalar(reg), word);
  }
  context.set_scalar(isa::kExecLo, entry[0]);
  context.set_scalar(isa::kExecHi, entry[1]);
  return b.pack(entry[2], entry[3]);
}

}  // namespace relane::lift
