// s_getreg_b32, the instructions that set MODE, and the clocks.
#include "isa/hardware_registers.hpp"

#include "ir/memory.hpp"
#include "ir/proviso.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

using ir::Op;
using ir::Value;
using isa::HardwareRegister;

Value bit_if(ir::Builder& b, Value condition, u32 bit) {
  return b.select(condition, b.constant(bit), b.constant(0));
}

Value changing_status(Context& context) {
  ir::Builder& b = context.b;
  const auto if_empty = [&](u32 mask, u32 bit) {
    return bit_if(b, b.bit_not(b.op(Op::Any, context.registers.mask(mask))), bit);
  };
  Value bits = bit_if(b, context.scc(), isa::kStatusScc);
  bits = b.bit_or(bits, if_empty(isa::kExecLo, isa::kStatusExecZero));
  return b.bit_or(bits, if_empty(isa::kVccLo, isa::kStatusVccZero));
}

/// No two waves that run at once have the same slot. That holds while workgroups take turns.
Value slot_of_wave(Context& context, isa::SlotFields fields) {
  using Slot = isa::SlotFields;
  ir::Builder& b = context.b;
  Value bits = b.constant(0);
  if (context.launch.stage == isa::HardwareStage::Cs) {
    const Value wave = context.launch.waves_per_group() > 1 ? b.op(Op::WaveId) : bits;
    bits = b.shl(b.field(wave, 0, Slot::kSimdBits), fields.simd);
    bits = b.bit_or(bits, b.field(wave, Slot::kSimdBits, Slot::kWaveBits));
    bits = b.bit_or(bits, b.shl(b.field(ir::group_number(b), 0, Slot::kUnitBits), fields.unit));
  }
  return ir::with_proviso(b, Approximation::UnorderedGroups, bits);
}

Value read_register(Context& context, const isa::RegisterField& field) {
  ir::Builder& b = context.b;
  if (field.name == HardwareRegister::Mode) {
    return b.bit_or(context.registers[kModeRegister].value, context.registers[kFlowMode].value);
  }
  const auto fixed = isa::fixed_bits(field.name, context.launch);
  if (!fixed) return ir::with_proviso(b, Approximation::ZeroRegisters, b.constant(0));
  if (field.name == HardwareRegister::Status) return b.bit_or(changing_status(context), *fixed);
  if (field.name == HardwareRegister::Cycles)
    return b.field(b.low(read_clock(context)), 0, isa::kCycleBits);
  const auto slot = isa::slot_fields(field.name, isa::traits_of(context.launch.arch));
  return slot ? slot_of_wave(context, *slot) : b.constant(*fixed);
}

}  // namespace

void set_mode_field(Context& context, Value bits, u32 first, u32 width) {
  constexpr u32 kFlowBits = ~0U << isa::kVectorSkipBit;
  ir::Builder& b = context.b;
  const u32 field = low_mask(width) << first;
  for (const auto& [reg, mask] :
       {std::pair{kModeRegister, field & ~kFlowBits}, {kFlowMode, field & kFlowBits}}) {
    if (mask == 0) continue;
    const Value kept = b.bit_and(context.registers[reg].value, ~mask);
    context.registers.set(reg, {.value = b.bit_or(kept, b.bit_and(b.shl(bits, first), mask))});
  }
}

Value read_clock(Context& context) {
  const Value reads = context.b.add(context.registers[kClockReads].value, 1);
  context.registers.set(kClockReads, {.value = reads});
  return context.b.op(Op::Clock, reads);
}

void lift_hardware_register(Context& context, const isa::Instruction& instruction) {
  const isa::RegisterField field(instruction);
  if (instruction.opcode == isa::Opcode::s_getreg_b32) {
    return context.write(instruction.dst,
                         context.b.field(read_register(context, field), field.first, field.width));
  }
  // No other write has an effect here: private memory is each invocation's own, wherever the guest
  // would put it, and the rest is for a trap handler.
  if (field.name == HardwareRegister::Mode) {
    set_mode_field(context, context.read(instruction, instruction.src[0]), field.first,
                   field.width);
  }
}

}  // namespace relane::lift
