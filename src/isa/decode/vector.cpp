// VOP1, VOP2, VOPC and their SDWA and DPP forms; VOP3, VOP3P and interpolation.

#include "isa/decode/decoding.hpp"

namespace relane::isa {
namespace {

constexpr u32 kReservedSelect = 7;

constexpr Select sdwa_select(u32 field) {
  return field >= 6 ? Select::Dword : static_cast<Select>(field + 1);
}

constexpr Select half_select(bool high) { return high ? Select::Word1 : Select::Word0; }

/// The controls that every chip with DPP has.
constexpr bool is_common_dpp_control(u32 control) {
  const bool shifts_row = control > 0x100 && control < 0x130 && control % 16 != 0;
  return control < 0x100 || shifts_row || control == 0x140 || control == 0x141;
}

constexpr bool shares_in_row(u32 control) { return control >= 0x150 && control < 0x170; }

/// gfx8's shifts and rotations of the whole wave, and its broadcasts to later rows.
constexpr bool crosses_rows(u32 control) {
  return (control & ~0xcU) == 0x130 || control == 0x142 || control == 0x143;
}

constexpr bool is_permlane(Opcode opcode) {
  return opcode == Opcode::v_permlane16_b32 || opcode == Opcode::v_permlanex16_b32;
}

constexpr bool is_mix(Encoding encoding, const OpcodeInfo& info) {
  return encoding == Encoding::Vop3p && info.src[0] == Type::F32;
}

}  // namespace

void Decoding::set_vector_dst(u32 index) {
  if (info_->has(kScalarDst)) {
    set_operand(out_.dst, index, info_->dst);
    if (index >= kScalarRegisters) note(Problem::BadOperand);
    return;
  }
  set_operand(out_.dst, kFirstVgprOperand + index, info_->dst, size_of(info_->dst));
  if (is_16_bit(info_->dst)) {
    out_.dst.select = half_select(info_->has(kHigh));
    // The PS4 Pro's additions keep the other half as gfx10 does. gfx7's one conversion clears it.
    const bool keeps_rest = gfx10_ || out_.opcode != Opcode::v_cvt_f16_f32;
    out_.unused = keeps_rest ? Unused::Preserve : Unused::Zero;
  }
}

/// Lane moves and indexed moves need some operands in one register file.
void Decoding::check_register_files() {
  const auto& src = out_.src;
  bool valid = true;
  if (info_->family == Family::CrossLane) {
    const bool writes_lane = out_.opcode == Opcode::v_writelane_b32;
    valid = !src[1].is_vgpr() && (writes_lane ? !src[0].is_vgpr() : !src[2].is_vgpr()) &&
            (src[0].is_vgpr() || !is_permlane(out_.opcode));
  } else if (info_->has(kIndexedSrc) || out_.opcode == Opcode::v_swap_b32) {
    valid = src[0].is_vgpr();
  }
  if (!valid) note(Problem::BadOperand);
}

void Decoding::classify_arithmetic() {
  if (info_ == nullptr || (info_->traits & ~kOperandTraits) != 0 ||
      (info_->family != Family::VectorAlu && info_->family != Family::VectorCompare)) {
    return;
  }
  const auto bit = [](OperandKind kind) { return 1U << static_cast<u32>(kind); };
  const auto& [a, b, c, d] = out_.src;
  const u32 harmless = bit(OperandKind::None) | bit(OperandKind::Vgpr) | bit(OperandKind::Constant);
  out_.reads_only_vgprs =
      ((bit(a.kind) | bit(b.kind) | bit(c.kind) | bit(d.kind)) & ~harmless) == 0;
  out_.plain =
      info_->plain && out_.extension == Extension::None && out_.encoding != Encoding::Vop3p;
  const auto has_sign = [](const Operand& source) { return source.abs || source.neg; };
  out_.unmodified = out_.plain && !out_.clamp && out_.omod == OutputModifier::None &&
                    !has_sign(a) && !has_sign(b) && !has_sign(c);
}

void Decoding::decode_short_vector() {
  const u32 number = take(25, 6);
  if (number == 0x3f) {
    decode_vop1();
  } else if (number == 0x3e) {
    decode_vopc();
  } else {
    decode_vop2();
  }
  classify_arithmetic();
}

void Decoding::decode_vop2() {
  if (!identify<Encoding::Vop2>(peek(25, 6))) return;
  set_vector_dst(take(17, 8));
  const u32 second = take(9, 8);
  if (info_->family == Family::CrossLane) {
    set_operand(out_.src[1], second, info_->src[1]);
  } else {
    set_operand(out_.src[info_->has(kLiteralSrc1) ? 2 : 1], kFirstVgprOperand + second,
                info_->src[1], 1);
  }
  decode_short_sources(2);
  if (info_->src[2] == Type::Mask) set_operand(out_.src[2], kVccLo, Type::Mask);
  if (is_packed(info_->src[0])) {
    select_both_halves(out_.src[0]);
    select_both_halves(out_.src[1]);
  }
  if (info_->traits == 0) return;

  if (info_->has(kCarryOut)) set_operand(out_.sdst, kVccLo, Type::Mask);
  if (info_->has(kLiteralSrc1) || info_->has(kLiteralSrc2)) {
    set_source(out_.src[info_->has(kLiteralSrc1) ? 1 : 2], kLiteralOperand, info_->dst);
    if (out_.extension != Extension::None) note(Problem::BadOperand);
  }
  check_register_files();
  add_accumulator();
}

void Decoding::decode_vop1() {
  if (!identify<Encoding::Vop1>(take(9, 8))) return;
  if (info_->dst == Type::None) return;
  set_vector_dst(take(17, 8));
  decode_short_sources(1);
  if (info_->traits == 0) return;
  check_register_files();
  add_accumulator();
}

void Decoding::decode_vopc() {
  if (!identify<Encoding::Vopc>(take(17, 8))) return;
  if (!gfx10_ || !info_->has(kWritesExec)) set_operand(out_.sdst, kVccLo, Type::Mask);
  set_operand(out_.src[1], kFirstVgprOperand + take(9, 8), info_->src[1]);
  decode_short_sources(2);
}

/// Reads src0, or the extension word that stands in for it.
void Decoding::decode_short_sources(u32 source_count) {
  const u32 number = take(0, 9);
  if (operands_[number].kind != OperandKind::None) [[likely]] {
    return set_source(out_.src[0], number, info_->src[0]);
  }
  const bool dpp8 = number == kDpp8Operand || number == kDpp8FetchInactiveOperand;
  if (number == kSdwaOperand && traits_.has_16_bit_encodings) {
    decode_sdwa(source_count);
  } else if (number == kDppOperand ? traits_.has_16_bit_encodings : dpp8 && gfx10_) {
    decode_dpp(source_count);
  } else {
    return note(Problem::BadOperand);
  }
  const bool wide = out_.dst.size > 1 || out_.src[0].size > 1;
  const bool moves_whole_registers =
      info_->family == Family::CrossLane || (source_count == 1 && info_->has(kAccumulates));
  if (wide || moves_whole_registers) note(Problem::BadOperand);
}

void Decoding::decode_sdwa(u32 source_count) {
  fetch_second_word();
  out_.extension = Extension::Sdwa;
  for (u32 i = 0; i < source_count; ++i) {
    Operand& source = out_.src[i];
    const u32 first = 48 + 8 * i;
    const u32 index = i == 0 ? take(32, 8) : peek(9, 8);
    set_operand(source, take_bit(first + 7) ? index : kFirstVgprOperand + index, info_->src[i]);
    if (peek(first, 3) == kReservedSelect) note(Problem::ReservedValue);
    source.select = sdwa_select(take(first, 3));
    source.sext = take_bit(first + 3);
    source.neg = take_bit(first + 4);
    source.abs = take_bit(first + 5);
  }
  if (is_packed(info_->src[0]) || out_.opcode == Opcode::v_dot4c_i32_i8) note(Problem::BadOperand);

  if (out_.encoding == Encoding::Vopc) {
    if (out_.sdst.present() && take_bit(47)) {
      set_operand(out_.sdst, take(40, 7), Type::Mask);
      out_.stray_bits = out_.sdst.index == kVccLo;  // Which needs no naming.
    }
    return;
  }
  if (peek(40, 3) == kReservedSelect || peek(43, 2) == 3) note(Problem::ReservedValue);
  out_.dst.select = sdwa_select(take(40, 3));
  out_.unused = static_cast<Unused>(take(43, 2));
  out_.clamp = take_bit(45);
  out_.omod = static_cast<OutputModifier>(take(46, 2));
}

void Decoding::decode_dpp(u32 source_count) {
  fetch_second_word();
  set_operand(out_.src[0], kFirstVgprOperand + take(32, 8), info_->src[0]);
  if (peek(0, 9) != kDppOperand) {
    out_.extension = Extension::Dpp8;
    out_.fetch_inactive = peek(0, 9) == kDpp8FetchInactiveOperand;
    out_.dpp_control = take(40, 24);
    out_.row_mask = out_.bank_mask = 0xf;
    return;
  }
  out_.extension = Extension::Dpp;
  out_.dpp_control = take(40, 9);
  // The PS4 Pro may have gfx8's other controls or gfx10's. No number has a meaning in both.
  if (!is_common_dpp_control(out_.dpp_control) && !shares_in_row(out_.dpp_control) &&
      (gfx10_ || !crosses_rows(out_.dpp_control))) {
    note(Problem::ReservedValue);
  }
  if (gfx10_) out_.fetch_inactive = take_bit(50);
  out_.bound_control = take_bit(51);
  for (u32 i = 0; i < source_count; ++i) {
    out_.src[i].neg = out_.src[i].neg_hi = take_bit(52 + 2 * i);
    out_.src[i].abs = take_bit(53 + 2 * i);
  }
  out_.bank_mask = static_cast<u8>(take(56, 4));
  out_.row_mask = static_cast<u8>(take(60, 4));
}

void Decoding::decode_vop3_source(u32 index) {
  const Type type = info_->src[index];
  const u32 number = take(32 + 9 * index, 9);
  set_source(out_.src[index], number, type);
  if (number == kLiteralOperand && !gfx10_) note(Problem::BadOperand);
  if (type == Type::Mask && number >= kFirstVgprOperand) note(Problem::BadOperand);
}

void Decoding::decode_vop3_modifiers() {
  const bool carries = info_->has(kCarryOut);
  if (gfx10_ || !carries) out_.clamp = take_bit(gfx10_ ? 15 : 11);
  out_.omod = static_cast<OutputModifier>(take(59, 2));
  if (info_->family == Family::Interpolate) return;
  for (u32 i = 0; i < 3 && info_->src[i] != Type::None && info_->src[i] != Type::Mask; ++i) {
    out_.src[i].neg = take_bit(61 + i);
    if (!carries) out_.src[i].abs = take_bit(8 + i);
  }
  if (!carries) decode_vop3_selects();
}

void Decoding::decode_vop3() {
  fetch_second_word();
  u32 number = gfx10_ ? take(16, 10) : take(17, 9);
  if (is_extended_gfx7()) number |= take(16, 1) << 9;
  if (!identify<Encoding::Vop3>(number)) return;
  if (info_->family == Family::Hint) return;

  if (info_->family != Family::VectorCompare) {
    set_vector_dst(take(0, 8));
  } else if (gfx10_ && info_->has(kWritesExec)) {
    out_.stray_bits = take(0, 8) != kExecLo;
  } else {
    set_operand(out_.sdst, take(0, 7), Type::Mask);
  }
  if (info_->has(kCarryOut)) set_operand(out_.sdst, take(8, 7), Type::Mask);
  if (has_unread_bits(kVop3ModifierBits)) decode_vop3_modifiers();
  if (info_->family == Family::Interpolate) return decode_vop3_interpolation();

  decode_vop3_source(0);
  if (info_->src[1] != Type::None) decode_vop3_source(1);
  if (info_->src[2] != Type::None) decode_vop3_source(2);
  if (out_.opcode == Opcode::v_div_fmas_f32 || out_.opcode == Opcode::v_div_fmas_f64) {
    set_operand(out_.src[3], kVccLo, Type::Mask);
  }
  if (info_->traits != 0) {
    check_register_files();
    add_accumulator();
  }
}

void Decoding::decode_vop3_selects() {
  const u32 first = gfx10_ ? 11 : 12;
  if (peek(first, 4) == 0 || !traits_.has_16_bit_encodings) return;
  if (is_permlane(out_.opcode)) {
    out_.fetch_inactive = take_bit(first);
    out_.bound_control = take_bit(first + 1);
    return;
  }
  // On gfx10, only operations that have no shorter encoding heed these bits.
  if (gfx10_ && shortest_encoding(out_.opcode, out_.arch()) != Encoding::Vop3) return;
  for (u32 i = 0; i < 3; ++i) {
    if (is_16_bit(info_->src[i]) && take_bit(first + i)) out_.src[i].select = Select::Word1;
  }
  if (is_16_bit(info_->dst) && take_bit(first + 3)) {
    out_.dst.select = Select::Word1;
    out_.unused = Unused::Preserve;
  }
}

void Decoding::decode_vop3p() {
  fetch_second_word();
  if (!identify<Encoding::Vop3p>(take(16, 7))) return;
  set_vector_dst(take(0, 8));
  out_.clamp = take_bit(15);
  for (u32 i = 0; i < 3; ++i) {
    const bool high_bit = take_bit(i == 2 ? 14 : 59 + i);
    Type type = info_->src[i];
    if (!is_packed(type) && !is_mix(out_.encoding, *info_)) {
      out_.stray_bits = out_.stray_bits || !high_bit;  // Assemblers leave it set.
      if (type == Type::None) continue;
    }
    Operand& source = out_.src[i];
    if (is_mix(out_.encoding, *info_)) {
      type = high_bit ? Type::F16 : Type::F32;
      if (high_bit) source.select = half_select(take_bit(11 + i));
      source.abs = take_bit(8 + i);
    } else if (is_packed(type)) {
      source.select = half_select(take_bit(11 + i));
      source.select_hi = half_select(high_bit);
      source.neg_hi = take_bit(8 + i);
    } else if (i == 2) {
      // A dot product's addend has no high half, and takes the bit as abs.
      source.abs = source.neg_hi = take_bit(8 + i);
    } else if (peek(8 + i, 1) != 0 || peek(61 + i, 1) != 0) {
      note(Problem::ReservedValue);  // Bytes and nibbles have no sign bit to flip.
    }
    source.neg = take_bit(61 + i);
    set_source(source, take(32 + 9 * i, 9), type);
    if (source.is_literal() && !gfx10_) note(Problem::BadOperand);
  }
}

void Decoding::decode_vintrp() {
  if (!identify<Encoding::Vintrp>(take(16, 2))) return;
  set_vector_dst(take(18, 8));
  out_.attribute_channel = static_cast<u8>(take(8, 2));
  out_.attribute = static_cast<u8>(take(10, 6));
  if (out_.opcode == Opcode::v_interp_mov_f32) {
    out_.immediate = static_cast<i32>(take(0, 8));
    if (out_.immediate > 2) note(Problem::ReservedValue);
    return;
  }
  set_operand(out_.src[0], kFirstVgprOperand + take(0, 8), Type::F32);
  add_accumulator();
}

/// The attribute takes the first source's field, so the sources move up by one.
void Decoding::decode_vop3_interpolation() {
  out_.attribute = static_cast<u8>(take(32, 6));
  out_.attribute_channel = static_cast<u8>(take(38, 2));
  if (shortest_encoding(out_.opcode, out_.arch()) == Encoding::Vop3) out_.high = take_bit(40);
  if (out_.opcode == Opcode::v_interp_mov_f32) {
    out_.immediate = static_cast<i32>(take(41, 9));
    if (out_.immediate > 2) note(Problem::ReservedValue);
    return;
  }
  for (u32 i = 0; i < 2 && info_->src[i] != Type::None; ++i) {
    Operand& source = out_.src[i];
    set_operand(source, take(41 + 9 * i, 9), info_->src[i]);
    source.abs = take_bit(9 + i);
    source.neg = take_bit(62 + i);
    if (source.type == Type::F16 && out_.high) source.select = Select::Word1;
  }
  add_accumulator();
}

}  // namespace relane::isa
