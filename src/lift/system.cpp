// Barriers, messages, traps and hints.
#include "ir/fault.hpp"
#include "isa/hardware_registers.hpp"
#include "lift/families.hpp"
#include "lift/flow/code_map.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::Opcode;

/// A handler or a debugger would take over here. The wave goes on, as if it had done nothing.
void report_trap(Context& context, u32 code) {
  ir::report_fault(context.b, FaultKind::Trap, context.initial_exec, context.b.constant(code));
}

}  // namespace

void lift_system(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const auto immediate = static_cast<u32>(instruction.immediate);
  if (instruction.info().family == isa::Family::Hint) return;
  switch (instruction.opcode) {
    case Opcode::s_getpc_b64:
      if (instruction.offset >= CodeMap::kFirstWindow) {
        return context.refuse("called code that reads its own address is not supported");
      }
      return context.write64(instruction.dst, code_address_of(b, instruction.next_offset()));
    case Opcode::s_barrier:
      // A vertex or a quad is alone in its group.
      if (b.header().grouping == ir::Grouping::Workgroup) b.op(Op::Barrier);
      return;
    case Opcode::s_getreg_b32:
    case Opcode::s_setreg_b32:
    case Opcode::s_setreg_imm32_b32: return lift_hardware_register(context, instruction);
    case Opcode::s_round_mode: return set_mode_field(context, b.constant(immediate), 0, 4);
    case Opcode::s_denorm_mode: return set_mode_field(context, b.constant(immediate), 4, 4);
    case Opcode::s_sendmsg: return lift_message(context, instruction);
    case Opcode::s_get_waveid_in_workgroup: return context.write(instruction.dst, b.op(Op::WaveId));
    case Opcode::s_memtime:
    case Opcode::s_memrealtime: return context.write64(instruction.dst, read_clock(context));
    case Opcode::s_code_end:
      return context.refuse("the wave runs past the end of its code", ErrorKind::InvalidInput);
    case Opcode::s_setvskip: {
      const Value bits = context.read(instruction, instruction.src[0]);
      const Value bit = b.op(Op::ShrU, bits, context.read(instruction, instruction.src[1]));
      return set_mode_field(context, bit, isa::kVectorSkipBit, 1);
    }
    case Opcode::ds_ordered_count: return lift_ordered_count(context, instruction);
    case Opcode::s_trap:
      if (context.launch.has_trap_handler) report_trap(context, immediate & 0xff);
      return;
    case Opcode::s_setkill: return;  // One that kills has ended its block.
    case Opcode::s_sethalt:
      if (test_bit(immediate, 0)) report_trap(context, 0);
      return;
    case Opcode::s_sendmsghalt:
    case Opcode::s_rfe_b64: return report_trap(context, 0);
    default: return context.refuse("global wave sync has no meaning on a host");
  }
}

Value code_address_of(ir::Builder& b, u32 offset) {
  const Value base = b.op(Op::CodeAddress);
  return b.add(base, b.constant64(offset));
}

}  // namespace relane::lift
