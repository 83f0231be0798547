// Branches, calls, barriers and the hardware registers.

#include <bit>
#include <utility>

#include "interp/operands.hpp"
#include "interp/units.hpp"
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

enum HardwareRegister : u32 {
  Mode = 1,
  MemoryBases = 15,
  FlatScratchLo = 20,
  FlatScratchHi = 21,
  ShaderCycles = 29
};

Result<void> access_hardware_register(const Machine& machine, Wave& wave,
                                      const isa::Instruction& instruction) {
  const u32 id = bit_field(instruction.immediate, 0, 6);
  const u32 first = bit_field(instruction.immediate, 6, 5);
  const u32 width = bit_field(instruction.immediate, 11, 5) + 1;

  u32 read_only = wave.apertures.memory_bases();
  u32* word = id == Mode ? &wave.mode : nullptr;
  if (id == MemoryBases && instruction.traits().has_memory_bases) word = &read_only;
  if (!instruction.traits().flat_scratch_in_sgprs) {
    if (id == FlatScratchLo || id == FlatScratchHi) word = &wave.flat_scratch[id - FlatScratchLo];
  }
  if (id == ShaderCycles && instruction.traits().has_cycle_counter) {
    read_only = bit_field(~machine.steps_left, 0, 20);
    word = &read_only;
  }
  if (word == nullptr) {
    return fail(ErrorKind::Unsupported, "the interpreter has no model of hardware register {}", id);
  }
  if (instruction.opcode == isa::Opcode::s_getreg_b32) {
    write_operand(wave, instruction.dst, bit_field(*word, first, width));
  } else {
    set_field(*word, first, width, read_operand(wave, instruction, instruction.src[0]));
  }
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
    default:
      return fail(ErrorKind::Unsupported, "traps, halts and global wave sync need the hardware");
  }
  return {};
}

}  // namespace relane::interp
