// LDS, buffer, flat and image instructions, and exports.

#include <algorithm>
#include <bit>

#include "isa/decode/decoding.hpp"

namespace relane::isa {
namespace {

/// The registers that one loaded or stored value takes.
u32 value_dwords(const OpcodeInfo& info) {
  if (!info.has(kFormat)) return divide_up<u32>(info.bytes, 4);
  return info.has(kD16) ? divide_up<u32>(info.components, 2) : info.components;
}

bool is_compare_swap(const OpcodeInfo& info) {
  return info.family == Family::Atomic &&
         (info.atomic == AtomicOp::CompareSwap || info.atomic == AtomicOp::FCompareSwap);
}

bool takes_two_lds_values(const OpcodeInfo& info) {
  return info.has(kPair) || is_compare_swap(info) ||
         (info.family == Family::Atomic &&
          (info.atomic == AtomicOp::MaskOr || info.atomic == AtomicOp::Wrap));
}

/// How many registers an image instruction's address takes.
u32 image_address_dwords(const Instruction& instruction, u32 coordinates, u32 derivatives) {
  const OpcodeInfo& info = instruction.info();
  if (info.family == Family::RayIntersect) {
    return (instruction.a16 ? 8 : 11) + (info.src[0] == Type::B64 ? 1 : 0);
  }
  if (instruction.opcode == Opcode::image_get_resinfo) return 1;
  const u32 leading =
      std::popcount<u32>(info.sample & (kSampleOffset | kSampleBias | kSampleCompare));
  const bool has_level = info.has(kMip) || info.has(kSampleLod) || info.has(kSampleClamp);
  const u32 trailing = coordinates + (has_level ? 1 : 0);
  if (!info.has(kSampleDerivatives)) derivatives = 0;
  // Packed derivatives start afresh for each screen direction.
  if (info.has(kSampleG16)) derivatives = divide_up(derivatives, 2U);
  return leading + 2 * derivatives + (instruction.a16 ? divide_up(trailing, 2U) : trailing);
}

}  // namespace

void Decoding::set_load_select() {
  if (!info_->has(kD16) || (info_->has(kFormat) && info_->components > 1)) return;
  const Select half = info_->has(kHigh) ? Select::Word1 : Select::Word0;
  if (info_->family == Family::Load) {
    out_.dst.select = half;
    out_.unused = Unused::Preserve;
  } else {
    out_.src[1].select = half;
  }
}

/// `dwords` is the size of one value.
void Decoding::set_memory_data(u32 data_field, u32 dst_field, u32 dwords) {
  const bool atomic = info_->family == Family::Atomic;
  if (atomic || info_->family == Family::Store) {
    set_vgprs(out_.src[1], take(data_field, 8), is_compare_swap(*info_) ? 2 * dwords : dwords);
    if (!atomic || !out_.glc) return set_load_select();
  }
  if (out_.lds) return;
  set_vgprs(out_.dst, take(dst_field, 8), dwords + (out_.tfe || out_.lwe ? 1 : 0));
  set_load_select();
}

void Decoding::decode_ds() {
  fetch_second_word();
  if (!identify<Encoding::Ds>(take(18, 8))) return;
  if (info_->family == Family::Hint) return;
  out_.immediate = static_cast<i32>(take(0, 16));
  out_.gds = take_bit(17);
  if (info_->space == Space::None) {
    if (info_->dst != Type::None) set_vgprs(out_.dst, take(56, 8), 1);
    if (info_->src[0] != Type::None) set_vgprs(out_.src[0], take(32, 8), 1);
    if (info_->src[1] != Type::None) set_vgprs(out_.src[1], take(40, 8), 1);
    return;
  }

  const u32 dwords = value_dwords(*info_);
  if (!info_->has(kAddTid)) set_vgprs(out_.src[0], take(32, 8), 1);
  if (info_->family == Family::Load || info_->has(kReturns)) {
    set_vgprs(out_.dst, take(56, 8), info_->has(kPair) ? 2 * dwords : dwords);
  }
  if (info_->family != Family::Load && !info_->has(kSrc2)) {
    set_vgprs(out_.src[1], take(40, 8), dwords);
    if (takes_two_lds_values(*info_)) set_vgprs(out_.src[2], take(48, 8), dwords);
  }
  set_load_select();
}

void Decoding::decode_mubuf() {
  fetch_second_word();
  if (!identify<Encoding::Mubuf>(take(18, gfx10_ ? 8 : 7))) return;
  if (info_->family == Family::Hint) return;
  if (info_->family == Family::Load) out_.lds = take_bit(16);
  if (out_.lds && (value_dwords(*info_) > 1 || info_->has(kD16))) note(Problem::ReservedValue);
  decode_buffer_operands();
}

void Decoding::decode_mtbuf() {
  fetch_second_word();
  if (!identify<Encoding::Mtbuf>(take(16, 3) | (gfx10_ ? take(53, 1) << 3 : 0))) return;
  out_.format = static_cast<u8>(take(19, 7));
  decode_buffer_operands();
}

void Decoding::decode_buffer_operands() {
  out_.immediate = static_cast<i32>(take(0, 12));
  out_.offen = take_bit(12);
  out_.idxen = take_bit(13);
  out_.glc = take_bit(14);
  out_.dlc = gfx10_ && take_bit(15);
  out_.addr64 = !gfx10_ && take_bit(15);
  out_.slc = take_bit(54);
  out_.tfe = info_->family == Family::Load && !out_.lds && take_bit(55);
  if (out_.addr64 && (out_.offen || out_.idxen)) note(Problem::ReservedValue);

  const u32 address_dwords = out_.addr64 ? 2 : std::popcount(peek(12, 2));
  if (address_dwords != 0) set_vgprs(out_.src[0], take(32, 8), address_dwords);
  set_memory_data(40, 40, value_dwords(*info_));
  set_sgprs(out_.src[2], 4 * take(48, 5), 4);
  set_operand(out_.src[3], take(56, 8), Type::U32);
  if (out_.src[3].kind == OperandKind::LdsDirect) note(Problem::BadOperand);
}

void Decoding::decode_flat() {
  fetch_second_word();
  const u32 number = take(18, 7);
  const u32 segment = gfx10_ ? take(14, 2) : 0;
  if (segment == 3) return note(Problem::UnknownEncoding);
  const bool known = segment == 0   ? identify<Encoding::Flat>(number)
                     : segment == 1 ? identify<Encoding::Scratch>(number)
                                    : identify<Encoding::Global>(number);
  if (!known) return;
  out_.glc = take_bit(16);
  out_.slc = take_bit(17);
  if (gfx10_) {
    out_.dlc = take_bit(12);
    out_.lds = take_bit(13);
    const bool may_load_to_lds =
        segment != 0 && info_->family == Family::Load && info_->bytes <= 4 && !info_->has(kD16);
    if (out_.lds && !may_load_to_lds) note(Problem::ReservedValue);
    out_.immediate = segment == 0 ? static_cast<i32>(take(0, 11)) : sign_extend(take(0, 12), 12);
  }
  decode_flat_address();
  set_memory_data(40, 56, value_dwords(*info_));
}

void Decoding::decode_flat_address() {
  const u32 base = gfx10_ ? take(48, 7) : kNullOperand;
  const bool scratch = out_.encoding == Encoding::Scratch;
  const bool has_base = out_.encoding != Encoding::Flat && base != kNullOperand && base != kExecHi;
  if (has_base) set_sgprs(out_.src[2], base, scratch ? 1 : 2);

  // EXEC_HI as the base leaves a scratch access with neither register.
  if (scratch ? base == kNullOperand : !info_->has(kAddTid)) {
    set_vgprs(out_.src[0], take(32, 8), scratch || has_base ? 1 : 2);
  }
  out_.stray_bits = !has_base && !scratch && base != kNullOperand;
}

void Decoding::decode_mimg() {
  fetch_second_word();
  const u32 number = take(18, 7) | (gfx10_ ? take(0, 1) << 7 : 0);
  // These are the plain samples, whose derivatives an S# with DERIV_ADJUST_EN would change.
  const bool adjusts_sample = traits_.has_adjust_samples && number >= 0xa0 && number <= 0xbe &&
                              numbers_[start_in_table(Encoding::Mimg) + number] == kNoOpcode;
  if (is_extended_gfx7() && take_bit(0)) return note(Problem::Unsure);
  if (!identify<Encoding::Mimg>(adjusts_sample ? number - 0x80 : number)) return;
  out_.stray_bits |= adjusts_sample;

  out_.channels = static_cast<u8>(take(8, 4));
  out_.unorm = take_bit(12);
  out_.glc = take_bit(13);
  out_.r128 = take_bit(15);
  out_.tfe = take_bit(16);
  out_.lwe = take_bit(17);
  out_.slc = take_bit(25);
  out_.da = !gfx10_ && take_bit(14);
  out_.dlc = gfx10_ && take_bit(7);
  out_.a16 = traits_.has_16_bit_encodings && take_bit(62);
  out_.d16 = traits_.has_16_bit_encodings && take_bit(63);
  if (gfx10_) out_.dim = static_cast<ImageDim>(take(3, 3));
  decode_image_address(gfx10_ ? take(1, 2) : 0);

  const bool ray = info_->family == Family::RayIntersect;
  const bool four_values = ray || info_->has(kSampleGather);
  u32 dwords = four_values ? 4 : std::max(std::popcount(out_.channels), 1);
  if (out_.d16 || is_compare_swap(*info_)) dwords = divide_up(dwords, 2U);
  set_memory_data(40, 40, dwords);
  set_sgprs(out_.src[2], 4 * take(48, 5), out_.r128 || ray ? 4 : 8);
  if (info_->family == Family::Sample || out_.opcode == Opcode::image_get_lod) {
    set_sgprs(out_.src[3], 4 * take(53, 5), 4);
  }
}

void Decoding::decode_image_address(u32 extra_words) {
  const u32 first = take(32, 8);
  if (!gfx10_) {
    const bool may_name_sample = info_->family != Family::Sample && !info_->has(kMip);
    const u32 most = image_address_dwords(out_, may_name_sample ? 4 : 3, 3);
    return set_vgprs(out_.src[0], first, std::min(most, kVectorRegisters - first));
  }
  constexpr std::array<u8, 8> kCoordinates{1, 2, 3, 3, 2, 3, 3, 4};
  constexpr std::array<u8, 8> kDerivatives{1, 2, 3, 2, 1, 2, 2, 2};
  const auto dim = static_cast<u32>(out_.dim);
  const u32 count = image_address_dwords(out_, kCoordinates[dim], kDerivatives[dim]);
  if (extra_words == 0) return set_vgprs(out_.src[0], first, count);

  out_.nsa = true;
  out_.size += static_cast<u8>(4 * extra_words);
  set_vgprs(out_.src[0], first, 1);
  out_.src[0].size = static_cast<u8>(count);
  for (u32 i = 0; i < 4 * extra_words; ++i) {
    out_.more_addresses[i] = static_cast<u8>(word_at(8 + i / 4 * 4) >> (i % 4 * 8));
    if (i + 1 >= count && (out_.more_addresses[i] != 0 || i % 4 == 0)) out_.stray_bits = true;
  }
  if (count > 1 + 4 * extra_words) note(Problem::TooFewAddresses);
}

void Decoding::decode_export() {
  fetch_second_word();
  identify<Encoding::Exp>(0);
  out_.channels = static_cast<u8>(take(0, 4));
  out_.export_target = static_cast<u8>(take(4, 6));
  out_.compressed = take_bit(10);
  out_.done = take_bit(11);
  out_.valid_mask = take_bit(12);
  const u32 channels_each = out_.compressed ? 2 : 1;
  for (u32 i = 0; i < 4 / channels_each; ++i) {
    if (peek(i * channels_each, channels_each) != 0) set_vgprs(out_.src[i], take(32 + 8 * i, 8), 1);
  }
}

}  // namespace relane::isa
