// Branches, calls, barriers and the hardware registers.

#include <bit>
#include <utility>

#include "interp/operands.hpp"
#include "interp/places.hpp"
#include "interp/units.hpp"
#include "isa/hardware_registers.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

u64 branch_address(const Wave& wave, const isa::Instruction& instruction) {
  return wave.pc + static_cast<u64>(instruction.branch_target() - instruction.next_offset());
}

/// The loop runs its body for EXEC's low half and then for its high half, parking the other in
/// `dst`.
bool begin_subvector_loop(Wave& wave, const isa::Instruction& instruction) {
  u32& low = wave.sgprs[isa::kExecLo];
  u32& high = wave.sgprs[isa::kExecHi];
  if (low == 0 && high == 0) return true;
  write_operand(wave, instruction.dst, low == 0 ? 0 : std::exchange(high, 0));
  return false;
}

bool end_subvector_loop(Wave& wave, const isa::Instruction& instruction) {
  u32& low = wave.sgprs[isa::kExecLo];
  u32& high = wave.sgprs[isa::kExecHi];
  const u32 parked = read_dword(wave, instruction.dst, 0, 0);
  if (high != 0) {
    low = parked;
    return false;
  }
  if (parked == 0) return false;
  high = parked;
  write_operand(wave, instruction.dst, std::exchange(low, 0));
  return true;
}

bool is_taken(Wave& wave, const isa::Instruction& instruction) {
  switch (instruction.opcode) {
    using enum isa::Opcode;
    case s_cbranch_scc0: return !wave.scc;
    case s_cbranch_scc1: return wave.scc;
    case s_cbranch_vccz: return wave.vcc() == 0;
    case s_cbranch_vccnz: return wave.vcc() != 0;
    case s_cbranch_execz: return wave.exec() == 0;
    case s_cbranch_execnz: return wave.exec() != 0;
    case s_subvector_loop_begin: return begin_subvector_loop(wave, instruction);
    case s_subvector_loop_end: return end_subvector_loop(wave, instruction);
    default: return false;  // No debugger is attached.
  }
}

isa::Launch launch_of(const Machine& machine) {
  return isa::describe_launch(machine.shader).value_or(isa::Launch{});
}

void set_field(u32& word, u32 first, u32 width, u64 value) {
  const u32 mask = low_mask(width) << first;
  word = (word & ~mask) | (low_half(value << first) & mask);
}

/// The stack of s_cbranch_*_fork lies in s0 to s31, four registers to an entry, and MODE holds its
/// depth.
u32 fork_depth(const Wave& wave) { return bit_field(wave.mode, 29, 3); }

void fork_wave(Wave& wave, u64 condition, u64 target) {
  const u64 passing = wave.exec() & condition;
  const u64 failing = wave.exec() & ~condition;
  if (failing == 0) wave.pc = target;
  if (failing == 0 || passing == 0) return;

  const bool failing_first = std::popcount(failing) < std::popcount(passing);
  const u32 entry = 4 * fork_depth(wave);
  wave.set_mask(entry, failing_first ? passing : failing);
  wave.set_mask(entry + 2, failing_first ? target : wave.pc);
  set_field(wave.mode, 29, 3, fork_depth(wave) + 1);
  wave.set_mask(Wave::kExec, failing_first ? failing : passing);
  if (!failing_first) wave.pc = target;
}

void join_wave(Wave& wave, u64 depth_before_fork) {
  if (fork_depth(wave) == depth_before_fork) return;
  set_field(wave.mode, 29, 3, fork_depth(wave) - 1);
  wave.set_mask(Wave::kExec, wave.mask(4 * fork_depth(wave)));
  wave.pc = wave.mask(4 * fork_depth(wave) + 2);
}

u32 changing_bits(const Machine& machine, const Wave& wave, isa::HardwareRegister name) {
  if (name == isa::HardwareRegister::Status) {
    return (wave.scc ? isa::kStatusScc : 0) | (wave.exec() == 0 ? isa::kStatusExecZero : 0) |
           (wave.vcc() == 0 ? isa::kStatusVccZero : 0);
  }
  if (name == isa::HardwareRegister::Cycles)
    return bit_field(~machine.steps_left, 0, isa::kCycleBits);
  const auto slot = isa::slot_fields(name, isa::traits_of(machine.shader.arch));
  if (!slot) return 0;
  const u32 simds = 1U << isa::SlotFields::kSimdBits;
  return wave.index_in_group / simds | wave.index_in_group % simds << slot->simd |
         bit_field(wave.group_number, 0, isa::SlotFields::kUnitBits) << slot->unit;
}

Result<void> access_hardware_register(const Machine& machine, Wave& wave,
                                      const isa::Instruction& instruction) {
  using enum isa::HardwareRegister;
  const isa::RegisterField field(instruction);
  u32* word = field.name == Mode ? &wave.mode : nullptr;
  if (!instruction.traits().flat_scratch_in_sgprs &&
      (field.name == FlatScratchLow || field.name == FlatScratchHigh)) {
    word = &wave.flat_scratch[field.name == FlatScratchLow ? 0 : 1];
  }
  if (instruction.opcode != isa::Opcode::s_getreg_b32) {
    const u64 value = read_operand(wave, instruction, instruction.src[0]);
    if (word != nullptr) set_field(*word, field.first, field.width, value);
    return {};
  }
  const auto bits = word != nullptr ? *word : isa::fixed_bits(field.name, launch_of(machine));
  if (!bits) {
    return fail(ErrorKind::Unsupported, "the interpreter has no model of hardware register {}",
                static_cast<u32>(field.name));
  }
  const u32 whole = *bits | changing_bits(machine, wave, field.name);
  write_operand(wave, instruction.dst, bit_field(whole, field.first, field.width));
  return {};
}

/// Waves run in the order of their making, each as far as its next barrier.
Result<void> count_in_order(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  using Operation = isa::OrderedCount::Operation;
  const isa::OrderedCount count(instruction);
  if (count.operation > Operation::Swap)
    return fail(ErrorKind::InvalidInput, "an ordered count has no such operation");
  const auto first = static_cast<u32>(std::countr_zero(wave.exec()));
  u64 first_result = 0;
  wave.for_each_active_lane([&](u32 lane) {
    if (lane - first >= count.counters)
      return write_operand(wave, instruction.dst, first_result, lane);
    const Place counter(machine.gds, (wave.m0() >> 16 & ~3U) + count.offset + 4 * (lane - first),
                        4);
    const u64 old = counter.load();
    const u64 data = read_operand(wave, instruction, instruction.src[0], lane);
    counter.store(count.operation == Operation::Add ? old + data : data);
    write_operand(wave, instruction.dst, old, lane);
    if (lane == first) first_result = old;
  });
  return {};
}

}  // namespace

void execute_control(Wave& wave, const isa::Instruction& instruction) {
  const u64 next = wave.pc;
  const u64 target = instruction.src[0].size == 2
                         ? read_operand(wave, instruction, instruction.src[0]) & ~u64{3}
                         : branch_address(wave, instruction);
  switch (instruction.info().flow) {
    case isa::Flow::Next: write_operand(wave, instruction.dst, next); break;
    case isa::Flow::Conditional: wave.pc = is_taken(wave, instruction) ? target : next; break;
    case isa::Flow::Call: write_operand(wave, instruction.dst, next); [[fallthrough]];
    case isa::Flow::Branch:
    case isa::Flow::Jump: wave.pc = target; break;
    case isa::Flow::End: wave.status = WaveStatus::Ended; break;
  }
}

Result<void> execute_system(Machine& machine, Wave& wave, const isa::Instruction& instruction) {
  const u64 a = read_operand(wave, instruction, instruction.src[0]);
  const u64 b = read_operand(wave, instruction, instruction.src[1]);
  switch (instruction.opcode) {
    using enum isa::Opcode;
    case s_barrier: wave.status = WaveStatus::AtBarrier; break;
    case s_getreg_b32:
    case s_setreg_b32:
    case s_setreg_imm32_b32: return access_hardware_register(machine, wave, instruction);
    case s_round_mode: set_field(wave.mode, 0, 4, instruction.immediate); break;
    case s_denorm_mode: set_field(wave.mode, 4, 4, instruction.immediate); break;
    case s_setvskip: set_field(wave.mode, 28, 1, a >> (b % 32)); break;
    case s_cbranch_g_fork: fork_wave(wave, a, b); break;
    case s_cbranch_i_fork: fork_wave(wave, a, branch_address(wave, instruction)); break;
    case s_cbranch_join: join_wave(wave, a); break;
    case s_get_waveid_in_workgroup:
      write_operand(wave, instruction.dst, wave.index_in_group);
      break;
    case s_memtime:
    case s_memrealtime: write_operand(wave, instruction.dst, ~machine.steps_left); break;
    case s_setkill:
      if (test_bit(instruction.immediate, 0)) wave.status = WaveStatus::Ended;
      break;
    case s_sendmsg:
      if (machine.graphics != nullptr) return machine.graphics->execute(wave, instruction);
      break;
    case s_code_end: return fail(ErrorKind::InvalidInput, "the wave runs past the end of its code");
    case ds_ordered_count: return count_in_order(machine, wave, instruction);
    case s_trap:
    case s_sethalt:
      if (instruction.opcode == s_trap ? !launch_of(machine).has_trap_handler
                                       : !test_bit(instruction.immediate, 0)) {
        break;
      }
      [[fallthrough]];
    default:
      return fail(ErrorKind::Unsupported, "traps, halts and global wave sync need the hardware");
  }
  return {};
}

}  // namespace relane::interp
