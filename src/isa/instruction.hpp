#pragma once

#include <array>

#include "isa/opcodes.hpp"
#include "isa/operand_numbers.hpp"
#include "isa/traits.hpp"
#include "support/bits.hpp"

namespace relane::isa {

// One file of 128 scalar registers holds the special ones too, at their operand numbers.
inline constexpr u32 kScalarRegisters = 128;
inline constexpr u32 kVectorRegisters = 256;
inline constexpr u32 kFlatScratchLo = 104;  ///< See Traits::flat_scratch_in_sgprs.
inline constexpr u32 kVccLo = 106;
inline constexpr u32 kVccHi = 107;
inline constexpr u32 kFirstTrapRegister = 108;
inline constexpr u32 kM0 = 124;
inline constexpr u32 kScc = 125;  ///< No Sgpr operand has this number, so register sets borrow it.
inline constexpr u32 kExecLo = 126;
inline constexpr u32 kExecHi = 127;

enum class OperandKind : u8 {
  None,
  Sgpr,      ///< `size` registers from `index`, all below kScalarRegisters.
  Vgpr,      ///< `size` registers from `index`, all below kVectorRegisters.
  Constant,  ///< Inline or literal: see Instruction::constant().
  Null,      ///< Reads as zero, and discards what is written.
  Scc,       ///< 0 or 1, as are the next two.
  VccZero,
  ExecZero,
  SharedBase,  ///< The apertures of flat addresses.
  SharedLimit,
  PrivateBase,
  PrivateLimit,
  PopsExitingWaveId,
  LdsDirect,
};

/// A part of a register. A source's part moves down to bit 0; a result moves up into its part.
enum class Select : u8 { Dword, Byte0, Byte1, Byte2, Byte3, Word0, Word1 };

constexpr u32 select_width(Select select) {
  if (select == Select::Dword) return 32;
  return select >= Select::Word0 ? 16 : 8;
}

constexpr u32 select_shift(Select select) {
  constexpr std::array<u8, 7> kShifts{0, 0, 8, 16, 24, 0, 16};
  return kShifts[static_cast<u32>(select)];
}

/// What becomes of the bits of `dst` outside its Select.
enum class Unused : u8 { Zero, SignExtend, Preserve };

enum class OutputModifier : u8 { None, Times2, Times4, Half };

/// What follows a VOP1, VOP2 or VOPC word.
enum class Extension : u8 { None, Sdwa, Dpp, Dpp8 };

/// A source is read as: select, sign- or zero-extend, abs, neg. A 16-bit type then takes the low
/// half. A packed source gives the low result `select` and `neg`, the high one their `_hi` twins.
struct Operand {
  OperandKind kind = OperandKind::None;
  Type type = Type::None;
  /// The first register, or a constant's operand number.
  u8 index = 0;
  /// In dwords.
  u8 size = 0;
  Select select = Select::Dword;
  Select select_hi = Select::Dword;
  bool neg : 1 = false;
  bool abs : 1 = false;
  bool sext : 1 = false;
  bool neg_hi : 1 = false;

  static constexpr u8 kLiteral = 255;

  constexpr bool present() const { return kind != OperandKind::None; }
  constexpr bool is_sgpr() const { return kind == OperandKind::Sgpr; }
  constexpr bool is_vgpr() const { return kind == OperandKind::Vgpr; }
  constexpr bool is_constant() const { return kind == OperandKind::Constant; }
  constexpr bool is_literal() const { return is_constant() && index == kLiteral; }
};

enum class ImageDim : u8 { D1, D2, D3, Cube, D1Array, D2Array, D2Msaa, D2MsaaArray };

/// One decoded instruction, with its implicit operands spelled out:
/// - A compare's result and a carry-out are `sdst`; gfx10's v_cmpx has none. A carry-in and
///   v_cndmask_b32's mask are src[2]; v_div_fmas's VCC is src[3].
/// - An accumulating operation (v_mac_f32, s_bitset0_b32, s_cmov_b32, v_writelane_b32) has the old
///   `dst` after its other sources. v_madak_f32's and v_madmk_f32's sources are a * b + c, in
///   order.
/// - SOPK arithmetic reads as its SOP1, SOP2 or SOPC twin with an extended literal.
/// - A 16-bit result, loaded or computed, has a `dst.select` and `unused` as under SDWA.
/// - v_fma_mix's sources have the type that each is read as, F16 or F32.
/// - Memory operations use the accessors below. An atomic has a `dst` only if it returns a value.
/// - A conditional branch has what it tests as src[0]: Scc, VccZero or ExecZero.
/// - An export's sources are its four channels; a compressed export has two, src[0] and src[1].
struct Instruction {
  Opcode opcode = Opcode::s_nop;
  Encoding encoding = Encoding::Sopp;
  Extension extension = Extension::None;
  /// From the start of the code, in bytes.
  u32 offset = 0;
  u32 literal = 0;
  /// SOPP and SOPK: the 16-bit field, zero-extended. Memory: the offset in bytes.
  i32 immediate = 0;
  /// DPP: the 9-bit control. DPP8: three bits for each of eight lanes.
  u32 dpp_control = 0;

  Operand dst;
  Operand sdst;
  std::array<Operand, 4> src;

  /// In bytes.
  u8 size = 4;
  Unused unused = Unused::Zero;
  OutputModifier omod = OutputModifier::None;
  u8 row_mask = 0;
  u8 bank_mask = 0;
  /// MIMG's dmask, or an export's enabled channels.
  u8 channels = 0;
  /// MTBUF: the unified format, or else the data format plus 16 times its number format.
  u8 format = 0;
  ImageDim dim = ImageDim::D1;
  u8 export_target = 0;
  /// Interpolation. v_interp_mov_f32 has its parameter (P10, P20, P0) in `immediate`.
  u8 attribute = 0;
  u8 attribute_channel = 0;
  /// Image address registers after the first, if `nsa`: see image_address().
  std::array<u8, 12> more_addresses{};

  /// OpcodeInfo::plain, with no extension and no select. Most instructions are.
  bool plain = false;
  /// It is plain, and has no abs, neg, clamp or output modifier.
  bool unmodified = false;
  /// Vector arithmetic that reads no scalar register but EXEC, and writes none but `sdst`.
  bool reads_only_vgprs = false;
  u8 arch_number = 0;

  bool clamp : 1 = false;
  bool bound_control : 1 = false;   ///< DPP and v_permlane: a lane that can't be read gives zero.
  bool fetch_inactive : 1 = false;  ///< DPP and v_permlane.
  bool high : 1 = false;            ///< 16-bit interpolation: the attribute's upper half.
  bool glc : 1 = false;
  bool slc : 1 = false;
  bool dlc : 1 = false;
  bool gds : 1 = false;
  bool lds : 1 = false;  ///< The load goes to LDS, and there is no `dst`.
  bool offen : 1 = false;
  bool idxen : 1 = false;
  bool addr64 : 1 = false;
  bool tfe : 1 = false;  ///< With `tfe` or `lwe`, `dst` ends with a status dword.
  bool lwe : 1 = false;
  bool unorm : 1 = false;
  bool da : 1 = false;
  bool r128 : 1 = false;
  bool a16 : 1 = false;
  bool d16 : 1 = false;  ///< MIMG only: buffers have kD16 opcodes.
  bool nsa : 1 = false;
  bool done : 1 = false;
  bool compressed : 1 = false;
  bool valid_mask : 1 = false;
  bool stray_bits : 1 = false;  ///< Some bit is set that the instruction has no use for.

  Arch arch() const { return Arch{arch_number}; }
  const Traits& traits() const { return kTraits[arch_number]; }
  const OpcodeInfo& info() const { return info_of(opcode); }
  u32 next_offset() const { return offset + size; }
  /// May lie outside the code.
  i64 branch_target() const {
    return i64{next_offset()} + 4 * i64{sign_extend(static_cast<u32>(immediate), 16)};
  }

  /// A Constant operand's bits as its type reads them, before any select or modifier.
  u64 constant(const Operand& operand) const {
    if (operand.index <= kInlineZero + 64) return operand.index - kInlineZero;
    return operand.index == Operand::kLiteral && operand.size == 1 && !is_64_bit(operand.type)
               ? literal
               : other_constant(operand);
  }
  u64 other_constant(const Operand& operand) const;
  /// Which source DPP and v_permlane read from another lane.
  u32 moved_source() const;

  /// VGPRs; none where the instruction takes no address from them. A buffer's index comes before
  /// its offset. Without `dim` an image's descriptor decides the count, and `size` is the most it
  /// can be.
  const Operand& address() const { return src[0]; }
  /// What is stored, or an atomic's operand. A compare-swap outside LDS has both values here.
  const Operand& data() const { return src[1]; }
  /// LDS only.
  const Operand& data2() const { return src[2]; }
  /// SGPRs: a descriptor, a scalar load's pointer, or a global or scratch access's base, if any.
  const Operand& resource() const { return src[2]; }
  /// In bytes, for buffers and scalar memory; the latter may have none.
  const Operand& scalar_offset() const { return src[3]; }
  const Operand& sampler() const { return src[3]; }
  u32 offset0() const { return bit_field(static_cast<u32>(immediate), 0, 8); }
  u32 offset1() const { return bit_field(static_cast<u32>(immediate), 8, 8); }
  /// The VGPR that holds dword `i` of an image address, for `i` below `address().size`.
  u32 image_address(u32 i) const { return nsa && i > 0 ? more_addresses[i - 1] : src[0].index + i; }
};

}  // namespace relane::isa
