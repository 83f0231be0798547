#include "lift/flow/branches.hpp"

#include "isa/traits.hpp"
#include "lift/families.hpp"
#include "lift/flow/forks.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::Opcode;

/// The loop runs its body for the low half of EXEC and then for the high, parking the other in
/// `dst`.
Value lift_subvector_loop(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const Value zero = b.constant(0);
  const Value low = context.scalar(isa::kExecLo);
  const Value high = context.scalar(isa::kExecHi);
  const Value parked = context.read(instruction, instruction.dst);
  if (instruction.opcode == Opcode::s_subvector_loop_begin) {
    const Value skips = b.eq(b.bit_or(low, high), 0);
    const Value high_only = b.eq(low, 0);
    context.write(instruction.dst, b.select(skips, parked, b.select(high_only, zero, high)));
    context.set_scalar(isa::kExecHi, b.select(high_only, high, zero));
    return skips;
  }
  const Value finished_high = b.ne(high, 0);
  const Value repeats = b.bit_and(b.bit_not(finished_high), b.ne(parked, 0));
  context.write(instruction.dst, b.select(repeats, low, parked));
  context.set_scalar(isa::kExecLo, b.select(finished_high, parked, b.select(repeats, zero, low)));
  context.set_scalar(isa::kExecHi, b.select(repeats, parked, high));
  return repeats;
}

}  // namespace

Value lift_condition(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  switch (instruction.opcode) {
    case Opcode::s_cbranch_scc1: return context.scc();
    case Opcode::s_cbranch_scc0: return b.bit_not(context.scc());
    case Opcode::s_cbranch_vccnz: return b.op(Op::Any, context.registers.mask(isa::kVccLo));
    case Opcode::s_cbranch_vccz:
      return b.bit_not(b.op(Op::Any, context.registers.mask(isa::kVccLo)));
    case Opcode::s_cbranch_execnz: return b.op(Op::Any, context.exec());
    case Opcode::s_cbranch_execz: return b.bit_not(b.op(Op::Any, context.exec()));
    case Opcode::s_subvector_loop_begin:
    case Opcode::s_subvector_loop_end: return lift_subvector_loop(context, instruction);
    case Opcode::s_cbranch_i_fork:
      return lift_fork(context, instruction,
                       code_address_of(b, static_cast<u32>(instruction.branch_target())));
    default: return ir::Builder::kFalse;  // The rest ask whether a debugger is attached.
  }
}

Value lift_jump_address(Context& context, const isa::Instruction& jump) {
  if (jump.opcode == Opcode::s_cbranch_join) return lift_join(context, jump);
  if (jump.opcode != Opcode::s_cbranch_g_fork) return context.read64(jump, jump.src[0]);
  const Value target = context.read64(jump, jump.src[1]);
  const Value taken = lift_fork(context, jump, target);
  return context.b.select(taken, target, code_address_of(context.b, jump.next_offset()));
}

void lift_link(Context& context, const isa::Instruction& instruction) {
  if (instruction.info().flow != isa::Flow::Call) return;
  context.write64(instruction.dst, code_address_of(context.b, instruction.next_offset()));
}

Value offset_in_code(Context& context, Value address) {
  ir::Builder& b = context.b;
  const Value distance = b.sub(address, b.op(Op::CodeAddress));
  const u32 high_bits = high_half(isa::traits_of(context.launch.arch).address_mask());
  const Value is_near = b.eq(b.bit_and(b.high(distance), high_bits), 0);
  return b.select(is_near, b.bit_and(b.low(distance), ~3U), b.constant(~0U));
}

}  // namespace relane::lift
