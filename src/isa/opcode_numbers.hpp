#pragma once

#include <array>

#include "isa/opcodes.hpp"

// The opcode table read backwards: from an encoding and a number to an operation.
namespace relane::isa {

/// How many numbers each Encoding's opcode field holds.
inline constexpr std::array<u16, 20> kNumbersInEncoding{
    128, 32, 256, 128, 128, 256, 64, 256, 256, 1024, 128, 4, 256, 256, 16, 256, 128, 128, 128, 1};

/// Where an encoding's numbers begin in a NumberTable.
constexpr u32 start_in_table(Encoding encoding) {
  u32 start = 0;
  for (u32 i = 0; i < static_cast<u32>(encoding); ++i) start += kNumbersInEncoding[i];
  return start;
}

inline constexpr auto kNoOpcode = static_cast<Opcode>(0xffff);

using NumberTable = std::array<Opcode, start_in_table(Encoding::Exp) + 1>;

/// By OpcodeSet.
extern const std::array<const NumberTable*, kOpcodeSetCount> kNumberTables;

inline const NumberTable& number_table(Arch arch) {
  return *kNumberTables[static_cast<u8>(traits_of(arch).opcodes)];
}

/// The shortest encoding that the operation has in `arch`'s generation.
Encoding shortest_encoding(Opcode opcode, Arch arch);

/// For a VOP1, VOP2, VOPC or VINTRP operation.
constexpr bool has_vop3_form(Opcode opcode) {
  switch (opcode) {
    case Opcode::v_madmk_f32:
    case Opcode::v_madak_f32:
    case Opcode::v_fmamk_f32:
    case Opcode::v_fmaak_f32:
    case Opcode::v_fmamk_f16:
    case Opcode::v_fmaak_f16:
    case Opcode::v_swap_b32:
    case Opcode::v_swaprel_b32:
    case Opcode::v_pk_fmac_f16:
    case Opcode::v_dot2c_f32_f16:
    case Opcode::v_dot4c_i32_i8: return false;
    default: return true;
  }
}

/// For a SOPP operation.
constexpr bool takes_immediate(Opcode opcode) {
  switch (opcode) {
    case Opcode::s_endpgm:
    case Opcode::s_endpgm_saved:
    case Opcode::s_endpgm_ordered_ps_done:
    case Opcode::s_code_end:
    case Opcode::s_barrier:
    case Opcode::s_wakeup:
    case Opcode::s_wait_idle:
    case Opcode::s_icache_inv:
    case Opcode::s_ttracedata: return false;
    default: return true;
  }
}

}  // namespace relane::isa
