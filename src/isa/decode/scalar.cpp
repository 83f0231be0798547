// SOP2, SOPK, SOP1, SOPC, SOPP and scalar memory.

#include "isa/decode/decoding.hpp"

namespace relane::isa {
namespace {

/// The operand that a conditional branch tests, or 0.
u32 tested_operand(Opcode opcode) {
  switch (opcode) {
    case Opcode::s_cbranch_scc0:
    case Opcode::s_cbranch_scc1: return kSccOperand;
    case Opcode::s_cbranch_vccz:
    case Opcode::s_cbranch_vccnz: return kVccZeroOperand;
    case Opcode::s_cbranch_execz:
    case Opcode::s_cbranch_execnz: return kExecZeroOperand;
    default: return 0;
  }
}

}  // namespace

void Decoding::decode_scalar() {
  const u32 number = take(23, 7);
  if (number < 0x60) {
    decode_sop2();
  } else if (number < 0x7d) {
    decode_sopk();
  } else if (number == 0x7d) {
    decode_sop1();
  } else if (number == 0x7e) {
    decode_sopc();
  } else {
    decode_sopp();
  }
  if (out_.src[0].kind == OperandKind::LdsDirect || out_.src[1].kind == OperandKind::LdsDirect) {
    note(Problem::BadOperand);
  }
}

void Decoding::decode_sop2() {
  if (!identify<Encoding::Sop2>(peek(23, 7))) return;
  if (info_->dst != Type::None) set_operand(out_.dst, take(16, 7), info_->dst);
  set_source(out_.src[0], take(0, 8), info_->src[0]);
  set_source(out_.src[1], take(8, 8), info_->src[1]);
}

void Decoding::decode_sopk() {
  if (!identify<Encoding::Sopk>(peek(23, 5))) return;
  const u32 field = take(0, 16);
  out_.immediate = static_cast<i32>(field);
  if (out_.opcode == Opcode::s_setreg_imm32_b32) {
    return set_source(out_.src[0], kLiteralOperand, Type::B32);
  }
  if (info_->dst != Type::None) set_operand(out_.dst, take(16, 7), info_->dst);

  const bool computes =
      info_->family == Family::ScalarAlu || info_->family == Family::ScalarCompare;
  const bool reads_register = info_->src[computes ? 1 : 0] != Type::None;
  if (reads_register) set_operand(out_.src[0], take(16, 7), info_->src[0]);
  if (computes) {
    set_operand(out_.src[reads_register ? 1 : 0], kLiteralOperand, info_->src[0], 1);
    out_.literal = is_signed(info_->src[0]) ? static_cast<u32>(sign_extend(field, 16)) : field;
  }
  add_accumulator();
}

void Decoding::decode_sop1() {
  if (!identify<Encoding::Sop1>(take(8, 8))) return;
  if (info_->dst != Type::None) set_operand(out_.dst, take(16, 7), info_->dst);
  if (info_->src[0] != Type::None) set_source(out_.src[0], take(0, 8), info_->src[0]);
  if (info_->has(kIndexedSrc) && !out_.src[0].is_sgpr()) note(Problem::BadOperand);
  if (info_->has(kIndexedDst) && !out_.dst.is_sgpr()) note(Problem::BadOperand);
  add_accumulator();
}

void Decoding::decode_sopc() {
  if (!identify<Encoding::Sopc>(take(16, 7))) return;
  set_source(out_.src[0], take(0, 8), info_->src[0]);
  set_source(out_.src[1], take(8, 8), info_->src[1]);
}

void Decoding::decode_sopp() {
  if (!identify<Encoding::Sopp>(take(16, 7))) return;
  out_.immediate = static_cast<i32>(take(0, 16));
  if (const u32 tested = tested_operand(out_.opcode)) set_operand(out_.src[0], tested, Type::B32);
}

void Decoding::set_scalar_memory_operands() {
  const u32 base_size = info_->space == Space::ScalarBuffer || info_->src[0] == Type::B128 ? 4 : 2;
  set_sgprs(out_.src[2], 2 * take(gfx10_ ? 0 : 9, 6), base_size);

  const u32 data = take(gfx10_ ? 6 : 15, 7);
  const u32 dwords = info_->bytes / 4;
  if (info_->family == Family::Load) {
    set_operand(out_.dst, data, Type::B32, dwords);
  } else if (info_->family == Family::Store) {
    set_operand(out_.src[1], data, Type::B32, dwords);
  } else if (info_->family == Family::Atomic) {
    const u32 values = info_->atomic == AtomicOp::CompareSwap ? 2 : 1;
    set_operand(out_.src[1], data, Type::B32, values * dwords);
    if (out_.glc) set_operand(out_.dst, data, Type::B32, dwords);
  } else {
    out_.channels = static_cast<u8>(data);  // What s_atc_probe asks about.
  }
}

void Decoding::decode_smrd() {
  if (!identify<Encoding::Smem>(bit_field(take(22, 10), 0, 5))) return;
  if (info_->dst != Type::None) set_operand(out_.dst, take(15, 7), info_->dst);
  if (info_->space == Space::None) return;
  set_scalar_memory_operands();

  const u32 field = take(0, 8);
  if (take_bit(8)) {
    out_.immediate = static_cast<i32>(4 * field);
  } else if (field == kLiteralOperand) {
    out_.literal = word_at(4);
    out_.size = 8;
    out_.immediate = static_cast<i32>(4 * out_.literal);
    if (out_.literal >> 30 != 0) note(Problem::ReservedValue);
  } else {
    set_sgprs(out_.src[3], field, 1);
  }
}

void Decoding::decode_smem() {
  fetch_second_word();
  if (!identify<Encoding::Smem>(take(18, 8))) return;
  if (info_->dst != Type::None) set_operand(out_.dst, take(6, 7), info_->dst);
  if (info_->space == Space::None && info_->src[0] == Type::None) return;
  if (info_->space != Space::None) {
    out_.dlc = take_bit(14);
    out_.glc = take_bit(16);
  }
  set_scalar_memory_operands();
  out_.immediate = sign_extend(take(32, 21), 21);
  if (const u32 offset = take(57, 7); offset != kNullOperand) set_sgprs(out_.src[3], offset, 1);
}

}  // namespace relane::isa
