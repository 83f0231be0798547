// The short way to decode most of a shader: plain instructions, in their usual forms. Whatever it
// declines is left to Decoding, which would give the same for all that it accepts.
#pragma once

#include "isa/decode/decoding.hpp"

namespace relane::isa {

class PlainDecoding {
 public:
  PlainDecoding(const DialectTables& tables, Instruction& out) : tables_(tables), out_(out) {}

  static bool may_accept(u32 word, const DialectTables& tables) {
    return !test_bit(word, 31) || word >> 26 == tables.vop3_prefix;
  }

  /// `words` are the next two of the code, which it may accept. If it declines, `out` may hold
  /// anything.
  bool run(u64 words) {
    const u32 first = low_half(words);
    return test_bit(first, 31) ? decode_vop3(words) : decode_short(first, high_half(words));
  }

 private:
  template <Encoding kEncoding>
  bool identify(u32 number) {
    constexpr u32 kFirst = start_in_table(kEncoding);
    const Opcode opcode = tables_.numbers[kFirst + number];
    if (opcode == kNoOpcode) return false;
    info_ = &info_of(opcode);
    if (!info_->plain) return false;
    out_.opcode = opcode;
    out_.encoding = kEncoding;
    return true;
  }

  static void set_vgpr(Operand& operand, u32 index, Type type) {
    write_operand(operand, static_cast<u32>(OperandKind::Vgpr) | index << 16, type, 1);
  }

  bool set_mask(Operand& operand, u32 number) const {
    const OperandMeaning meaning = tables_.operands[number];
    write_operand(operand, meaning.kind_and_index(), Type::Mask, tables_.mask_size);
    return number < kLiteralOperand && meaning.size >= tables_.mask_size;
  }

  bool set_source(u32 index, u32 number) {
    if (number >= kFirstVgprOperand) {
      set_vgpr(out_.src[index], number - kFirstVgprOperand, info_->src[index]);
      return true;
    }
    const OperandMeaning meaning = tables_.operands[number];
    write_operand(out_.src[index], meaning.kind_and_index(), info_->src[index], 1);
    reads_scalars_ |= meaning.kind != OperandKind::Constant;
    return meaning.kind != OperandKind::None;
  }

  bool finish(bool is_unmodified) {
    out_.plain = true;
    out_.unmodified = is_unmodified;
    out_.reads_only_vgprs = !reads_scalars_;
    return true;
  }

  bool decode_short(u32 word, u32 literal) {
    const u32 number = bit_field(word, 25, 6);
    const u32 high = bit_field(word, 17, 8);
    const u32 middle = bit_field(word, 9, 8);
    if (number < 0x3e) {
      if (!identify<Encoding::Vop2>(number) || !set_rest_of_vop2(high)) return false;
      set_vgpr(out_.src[1], middle, info_->src[1]);
    } else if (number == 0x3e) {
      if (!identify<Encoding::Vopc>(high)) return false;
      set_mask(out_.sdst, kVccLo);
      set_vgpr(out_.src[1], middle, info_->src[1]);
    } else {
      if (!identify<Encoding::Vop1>(middle)) return false;
      set_vgpr(out_.dst, high, info_->dst);
    }
    const u32 first = bit_field(word, 0, 9);
    if (first == kLiteralOperand) {
      out_.literal = literal;
      out_.size = 8;
    }
    return set_source(0, first) && finish(true);
  }

  bool set_rest_of_vop2(u32 dst) {
    set_vgpr(out_.dst, dst, info_->dst);
    if (info_->has(kCarryOut)) set_mask(out_.sdst, kVccLo);
    if (info_->has(kAccumulates)) set_vgpr(out_.src[2], dst, info_->dst);
    if (info_->src[2] == Type::None) return true;
    // Any other third source is a literal.
    reads_scalars_ = true;
    return info_->src[2] == Type::Mask && set_mask(out_.src[2], kVccLo);
  }

  bool decode_vop3(u64 words) {
    if (!tables_.gfx10 && test_bit(words, 16)) return false;
    const u32 number = tables_.gfx10 ? bit_field(words, 16, 10) : bit_field(words, 17, 9);
    if (!identify<Encoding::Vop3>(number)) return false;
    out_.size = 8;
    const u32 dst = bit_field(words, 0, 8);
    if (info_->family == Family::VectorCompare) {
      if (dst >= kScalarRegisters || !set_mask(out_.sdst, dst)) return false;
    } else {
      set_vgpr(out_.dst, dst, info_->dst);
    }
    u64 modifiers = words & kVop3ModifierBits;
    if (info_->has(kCarryOut)) {
      if (modifiers >> 15 != 0 || !set_mask(out_.sdst, bit_field(words, 8, 7))) return false;
      modifiers = 0;
    }
    if (!set_vop3_source(0, words) || !set_vop3_source(1, words) || !set_vop3_source(2, words))
      return false;
    if (modifiers != 0 && !set_signs(modifiers)) return false;
    if (info_->has(kAccumulates)) set_vgpr(out_.src[2], dst, info_->dst);
    return finish(modifiers == 0);
  }

  bool set_vop3_source(u32 index, u64 words) {
    const u32 number = bit_field(words, 32 + 9 * index, 9);
    if (info_->src[index] == Type::None) return number == 0;
    if (index < 2 || info_->src[index] != Type::Mask)
      return number != kLiteralOperand && set_source(index, number);
    reads_scalars_ |= tables_.operands[number].kind != OperandKind::Constant;
    return set_mask(out_.src[index], number);
  }

  /// False if any modifier is not a source's abs or neg.
  bool set_signs(u64 modifiers) {
    for (u32 i = 0; i < 3 && info_->src[i] != Type::None && info_->src[i] != Type::Mask; ++i) {
      out_.src[i].abs = test_bit(modifiers, 8 + i);
      out_.src[i].neg = test_bit(modifiers, 61 + i);
      modifiers &= ~(u64{1} << (8 + i) | u64{1} << (61 + i));
    }
    return modifiers == 0;
  }

  const DialectTables& tables_;
  Instruction& out_;
  const OpcodeInfo* info_ = nullptr;
  bool reads_scalars_ = false;
};

}  // namespace relane::isa
