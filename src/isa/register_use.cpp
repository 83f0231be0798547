#include "isa/register_use.hpp"

namespace relane::isa {
namespace {

void add_operand(const Operand& operand, RegisterSet& set) {
  if (operand.is_vgpr()) {
    set.add(RegisterSet::kFirstVgpr + operand.index, operand.size);
  } else if (operand.is_sgpr()) {
    set.add(operand.index, operand.size);
  }
}

void add_rest_of_file(const Operand& operand, RegisterSet& set) {
  if (operand.is_vgpr()) {
    set.add(RegisterSet::kFirstVgpr + operand.index, kVectorRegisters - operand.index);
  } else if (operand.is_sgpr() && operand.index < kVccLo) {
    set.add(operand.index, kVccLo - operand.index);
  }
}

void add_source(const Operand& operand, u32 mask_size, RegisterSet& set) {
  switch (operand.kind) {
    case OperandKind::Scc: return set.add(kScc);
    case OperandKind::VccZero: return set.add(kVccLo, mask_size);
    case OperandKind::ExecZero: return set.add(kExecLo, mask_size);
    case OperandKind::LdsDirect: return set.add(kM0);
    default: return add_operand(operand, set);
  }
}

bool swaps_registers(Opcode opcode) {
  return opcode == Opcode::v_swap_b32 || opcode == Opcode::v_swaprel_b32;
}

bool keeps_some_of_dst(const Instruction& instruction) {
  return instruction.unused == Unused::Preserve || instruction.extension == Extension::Dpp ||
         instruction.tfe || instruction.lwe || instruction.d16;
}

/// gfx10 dropped the limit in M0 on LDS addresses.
bool reads_m0(const Instruction& instruction) {
  return instruction.info().has(kReadsM0) || instruction.gds || instruction.lds ||
         (instruction.info().space == Space::Lds && !instruction.gfx10);
}

/// How many dwords of EXEC the instruction writes: a scalar operation has its own width.
u32 exec_size(const Instruction& instruction, u32 wave_size) {
  return instruction.info().family == Family::SaveExec ? instruction.dst.size : wave_size / 32;
}

}  // namespace

void add_reads(const Instruction& instruction, u32 wave_size, RegisterSet& set) {
  const OpcodeInfo& info = instruction.info();
  if (instruction.nsa) {
    for (u32 i = 0; i < instruction.address().size; ++i) {
      set.add(RegisterSet::kFirstVgpr + instruction.image_address(i));
    }
  }
  for (u32 i = instruction.nsa ? 1 : 0; i < instruction.src.size(); ++i) {
    add_source(instruction.src[i], wave_size / 32, set);
  }
  if (keeps_some_of_dst(instruction)) add_operand(instruction.dst, set);
  if (info.has(kIndexedSrc)) add_rest_of_file(instruction.src[0], set);
  if (info.has(kIndexedDst)) add_rest_of_file(instruction.dst, set);
  if (info.has(kReadsScc)) set.add(kScc);
  if (reads_m0(instruction)) set.add(kM0);
  if (info.space == Space::Flat && !instruction.gfx10) set.add(kFlatScratchLo, 2);
  if (instruction.encoding >= Encoding::Vop2 || info.has(kWritesExec)) {
    set.add(kExecLo, exec_size(instruction, wave_size));
  }
}

void add_writes(const Instruction& instruction, u32 wave_size, RegisterSet& set) {
  const OpcodeInfo& info = instruction.info();
  add_operand(instruction.dst, set);
  add_operand(instruction.sdst, set);
  if (info.has(kWritesScc)) set.add(kScc);
  if (info.has(kWritesExec)) set.add(kExecLo, exec_size(instruction, wave_size));
  if (info.has(kIndexedDst)) add_rest_of_file(instruction.dst, set);
  if (swaps_registers(instruction.opcode)) {
    add_operand(instruction.src[0], set);
    if (info.has(kIndexedSrc)) add_rest_of_file(instruction.src[0], set);
  }
}

}  // namespace relane::isa
