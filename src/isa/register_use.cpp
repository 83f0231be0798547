#include "isa/register_use.hpp"

#include "isa/hardware_registers.hpp"

namespace relane::isa {
namespace {

template <typename Set>
void add_operand(const Operand& operand, Set& set) {
  if (operand.is_sgpr()) {
    set.add(operand.index, operand.size);
  } else if (Set::kHasVgprs && operand.is_vgpr()) {
    set.add(RegisterSet::kFirstVgpr + operand.index, operand.size);
  }
}

template <typename Set>
void add_rest_of_file(const Operand& operand, Set& set) {
  if (operand.is_vgpr()) {
    set.add(RegisterSet::kFirstVgpr + operand.index, kVectorRegisters - operand.index);
  } else if (operand.is_sgpr() && operand.index < kVccLo) {
    set.add(operand.index, kVccLo - operand.index);
  }
}

template <typename Set>
void add_source(const Operand& operand, u32 mask_size, Set& set) {
  if (operand.kind <= OperandKind::Null) [[likely]]
    return add_operand(operand, set);
  switch (operand.kind) {
    case OperandKind::Scc: return set.add(kScc);
    case OperandKind::VccZero: return set.add(kVccLo, mask_size);
    case OperandKind::ExecZero: return set.add(kExecLo, mask_size);
    case OperandKind::LdsDirect: return set.add(kM0);
    default: return;
  }
}

bool swaps_registers(Opcode opcode) {
  return opcode == Opcode::v_swap_b32 || opcode == Opcode::v_swaprel_b32;
}

bool keeps_some_of_dst(const Instruction& instruction) {
  return instruction.unused == Unused::Preserve || instruction.extension == Extension::Dpp ||
         instruction.tfe || instruction.lwe || instruction.d16;
}

bool reads_m0(const Instruction& instruction) {
  return instruction.info().has(kReadsM0) || instruction.gds || instruction.lds ||
         (instruction.info().space == Space::Lds && instruction.traits().m0_limits_lds);
}

/// How many dwords of EXEC the instruction writes: a scalar operation has its own width.
u32 exec_size(const Instruction& instruction, u32 wave_size) {
  return instruction.info().family == Family::SaveExec ? instruction.dst.size : wave_size / 32;
}

template <typename Set>
void add_system_reads(const Instruction& instruction, u32 wave_size, Set& set) {
  if (is_fork(instruction.opcode) || instruction.opcode == Opcode::s_cbranch_join)
    set.add(0, kForkStackSgprs);
  if (instruction.opcode == Opcode::s_getreg_b32 &&
      RegisterField(instruction).name == HardwareRegister::Status) {
    set.add(kScc);
    set.add(kVccLo, wave_size / 32);
  }
}

template <typename Set>
void note_reads(const Instruction& instruction, u32 wave_size, Set& set) {
  const OpcodeInfo& info = instruction.info();
  if (Set::kHasVgprs && instruction.nsa) {
    for (u32 i = 0; i < instruction.address().size; ++i) {
      set.add(RegisterSet::kFirstVgpr + instruction.image_address(i));
    }
  }
  const auto& [first, second, third, fourth] = instruction.src;
  if (!Set::kHasVgprs || !instruction.nsa) add_source(first, wave_size / 32, set);
  add_source(second, wave_size / 32, set);
  add_source(third, wave_size / 32, set);
  add_source(fourth, wave_size / 32, set);
  if (Set::kHasVgprs && keeps_some_of_dst(instruction)) add_operand(instruction.dst, set);
  if ((info.traits & (kIndexedSrc | kIndexedDst)) != 0) [[unlikely]] {
    if (info.has(kIndexedSrc)) add_rest_of_file(instruction.src[0], set);
    if (info.has(kIndexedDst)) add_rest_of_file(instruction.dst, set);
  }
  if (info.has(kReadsScc)) set.add(kScc);
  if (info.family == Family::System) add_system_reads(instruction, wave_size, set);
  if (reads_m0(instruction)) set.add(kM0);
  if (info.space == Space::Flat && instruction.traits().flat_scratch_in_sgprs)
    set.add(kFlatScratchLo, 2);
  if (instruction.encoding >= Encoding::Vop2 || info.has(kWritesExec)) {
    set.add(kExecLo, exec_size(instruction, wave_size));
  }
}

template <typename Set>
void note_writes(const Instruction& instruction, u32 wave_size, Set& set) {
  const OpcodeInfo& info = instruction.info();
  add_operand(instruction.dst, set);
  add_operand(instruction.sdst, set);
  if (info.has(kWritesScc)) set.add(kScc);
  if (info.has(kWritesExec)) set.add(kExecLo, exec_size(instruction, wave_size));
  if (is_fork(instruction.opcode)) set.add(0, kForkStackSgprs);
  if (info.has(kIndexedDst)) add_rest_of_file(instruction.dst, set);
  if (Set::kHasVgprs && swaps_registers(instruction.opcode)) {
    add_operand(instruction.src[0], set);
    if (info.has(kIndexedSrc)) add_rest_of_file(instruction.src[0], set);
  }
}

bool is_scalar_arithmetic(const OpcodeInfo& info) {
  return (info.family == Family::ScalarAlu || info.family == Family::ScalarCompare ||
          info.family == Family::SaveExec) &&
         (info.traits & (kIndexedSrc | kIndexedDst)) == 0;
}

/// All that note_reads and note_writes can find for that, or for SOPP.
void note_scalar_arithmetic(const Instruction& instruction, u32 wave_size, ScalarUse& use) {
  const OpcodeInfo& info = instruction.info();
  for (const Operand& source : instruction.src) {
    if (!source.present()) break;
    add_source(source, wave_size / 32, use.reads);
  }
  add_operand(instruction.dst, use.writes);
  if (info.has(kReadsScc)) use.reads.add(kScc);
  if (info.has(kReadsM0)) use.reads.add(kM0);
  if (info.has(kWritesScc)) use.writes.add(kScc);
  if (!info.has(kWritesExec)) return;
  ScalarSet exec;
  exec.add(kExecLo, exec_size(instruction, wave_size));
  use.reads |= exec;
  use.writes |= exec;
}

}  // namespace

void add_reads(const Instruction& instruction, u32 wave_size, RegisterSet& set) {
  note_reads(instruction, wave_size, set);
}

void add_writes(const Instruction& instruction, u32 wave_size, RegisterSet& set) {
  note_writes(instruction, wave_size, set);
}

[[gnu::flatten]] ScalarUse any_scalar_use(const Instruction& instruction, u32 wave_size) {
  ScalarUse use;
  if (instruction.plain) {
    for (u32 i = 0; i < 3; ++i) add_source(instruction.src[i], wave_size / 32, use.reads);
    add_operand(instruction.sdst, use.writes);
    return use;
  }
  if (is_scalar_arithmetic(instruction.info()) || instruction.encoding == Encoding::Sopp) {
    note_scalar_arithmetic(instruction, wave_size, use);
    return use;
  }
  note_reads(instruction, wave_size, use.reads);
  note_writes(instruction, wave_size, use.writes);
  return use;
}

}  // namespace relane::isa
