#include "interp/operands.hpp"

namespace relane::interp {
namespace {

using isa::OperandKind;

u64 aperture_operand(const isa::Operand& operand, u32 aperture, u32 offset) {
  return operand.size == 2 ? join_halves(offset, aperture) : offset;
}

bool move_operand(isa::Operand& operand, u32 distance, const isa::RegisterFiles& files) {
  const u64 index = u64{operand.index} + distance;
  const bool in_range = distance == 0 || index + operand.size <= files.size_for(operand);
  operand.index = in_range ? static_cast<u8>(index) : 0;
  return in_range;
}

}  // namespace

u64 read_operand(const Wave& wave, const isa::Instruction& instruction, const isa::Operand& operand,
                 u32 lane) {
  switch (operand.kind) {
    case OperandKind::Sgpr:
    case OperandKind::Vgpr:
      return join_halves(read_dword(wave, operand, 0, lane), read_dword(wave, operand, 1, lane));
    case OperandKind::Constant: return instruction.constant(operand);
    case OperandKind::Scc: return wave.scc;
    case OperandKind::VccZero: return wave.vcc() == 0;
    case OperandKind::ExecZero: return wave.exec() == 0;
    case OperandKind::SharedBase: return aperture_operand(operand, wave.apertures.shared, 0);
    case OperandKind::SharedLimit: return aperture_operand(operand, wave.apertures.shared, ~0U);
    case OperandKind::PrivateBase: return aperture_operand(operand, wave.apertures.scratch, 0);
    case OperandKind::PrivateLimit: return aperture_operand(operand, wave.apertures.scratch, ~0U);
    case OperandKind::LdsDirect: return wave.lds_direct;
    default: return 0;
  }
}

void write_operand(Wave& wave, const isa::Operand& operand, u64 value, u32 lane) {
  write_dword(wave, operand, 0, lane, low_half(value));
  write_dword(wave, operand, 1, lane, high_half(value));
}

u32 read_dword(const Wave& wave, const isa::Operand& operand, u32 index, u32 lane) {
  if (index >= operand.size) return 0;
  if (operand.is_vgpr()) return wave.vgprs[operand.index + index][lane];
  return operand.is_sgpr() ? wave.sgprs[operand.index + index] : 0;
}

void write_dword(Wave& wave, const isa::Operand& operand, u32 index, u32 lane, u32 value) {
  if (index >= operand.size) return;
  if (operand.is_vgpr()) wave.set_vgpr(operand.index + index, lane, value);
  if (operand.is_sgpr()) wave.sgprs[operand.index + index] = value;
}

void write_result(Wave& wave, const isa::Instruction& instruction, u32 lane, u64 value) {
  const isa::Operand& dst = instruction.dst;
  if (dst.select != isa::Select::Dword) {
    const u32 width = isa::select_width(dst.select);
    const u32 shift = isa::select_shift(dst.select);
    u32 part = bit_field(value, 0, width);
    if (instruction.unused == isa::Unused::SignExtend) part = sign_extend(part, width);
    const u32 old =
        instruction.unused == isa::Unused::Preserve ? read_dword(wave, dst, 0, lane) : 0;
    value = part << shift | (old & ~(low_mask(width) << shift));
  }
  write_operand(wave, dst, value, lane);
}

isa::Instruction add_register_indices(const Wave& wave, isa::Instruction instruction) {
  using enum isa::Opcode;
  const isa::Opcode opcode = instruction.opcode;
  const bool split =
      opcode == s_movrelsd_2_b32 || opcode == v_movrelsd_2_b32 || opcode == v_swaprel_b32;
  isa::Operand& source = instruction.src[0];
  if (instruction.info().has(isa::kIndexedSrc) && (source.is_vgpr() || source.is_sgpr())) {
    move_operand(source, split ? bit_field(wave.m0(), 0, 10) : wave.m0(), wave.files);
  }
  if (instruction.info().has(isa::kIndexedDst) &&
      !move_operand(instruction.dst, split ? bit_field(wave.m0(), 16, 10) : wave.m0(),
                    wave.files)) {
    instruction.dst.kind = OperandKind::Null;
  }
  return instruction;
}

}  // namespace relane::interp
