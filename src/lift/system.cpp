// Barriers, messages, hardware registers and hints.
#include "isa/traits.hpp"
#include "lift/families.hpp"
#include "lift/flow/code_map.hpp"
#include "lift/stages/stage.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::Opcode;

enum HardwareRegister : u32 {
  ModeRegister = 1,
  MemoryBases = 15,
  FlatScratchLow = 20,
  FlatScratchHigh = 21,
};

void set_mode_field(Context& context, Value bits, u32 first, u32 width) {
  ir::Builder& b = context.b;
  const u32 mask = low_mask(width) << first;
  const Value kept = b.bit_and(context.registers[kModeRegister].value, ~mask);
  const Value mode = b.bit_or(kept, b.bit_and(b.shl(bits, first), mask));
  constexpr u32 kSkipVector = 1U << 28;
  if (!b.function().is_constant(b.bit_and(b.shl(bits, first), mask & kSkipVector), 0)) {
    context.refuse("skipping vector instructions through MODE is not supported");
  }
  context.registers.set(kModeRegister, {.value = mode});
}

void lift_hardware_register(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  const auto fields = static_cast<u32>(instruction.immediate);
  const u32 id = bit_field(fields, 0, 6);
  const u32 first = bit_field(fields, 6, 5);
  const u32 width = std::min(bit_field(fields, 11, 5) + 1, 32 - first);
  if (instruction.opcode == Opcode::s_getreg_b32) {
    if (id == ModeRegister) {
      return context.write(instruction.dst,
                           b.field(context.registers[kModeRegister].value, first, width));
    }
    if (id == MemoryBases && instruction.traits().has_memory_bases) {
      const u32 bases = isa::traits_of(context.shader.arch).apertures.memory_bases();
      return context.write(instruction.dst, b.constant(bit_field(bases, first, width)));
    }
  } else if (id == ModeRegister) {
    return set_mode_field(context, context.read(instruction, instruction.src[0]), first, width);
  } else if (!instruction.traits().flat_scratch_in_sgprs &&
             (id == FlatScratchLow || id == FlatScratchHigh)) {
    return;  // Private memory is each invocation's own, wherever the guest would put it.
  }
  context.refuse("this hardware register has no meaning on a host");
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
    case Opcode::s_memrealtime: return context.write64(instruction.dst, b.op(Op::Clock));
    case Opcode::s_code_end:
      return context.refuse("the wave runs past the end of its code", ErrorKind::InvalidInput);
    case Opcode::s_cbranch_g_fork:
    case Opcode::s_cbranch_i_fork:
    case Opcode::s_cbranch_join:
      return context.refuse("forks keep jump targets on a stack, which is not supported");
    case Opcode::s_setvskip: return context.refuse("skipping vector instructions is not supported");
    default:
      return context.refuse(instruction.encoding == isa::Encoding::Ds
                                ? "global wave sync has no meaning on a host"
                                : "traps and debugging have no meaning on a host");
  }
}

Value code_address_of(ir::Builder& b, u32 offset) {
  const Value base = b.op(Op::CodeAddress);
  return b.add(base, b.constant64(offset));
}

}  // namespace relane::lift
