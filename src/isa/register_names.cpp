#include "isa/register_names.hpp"

#include <fmt/core.h>

#include "relane/registers.hpp"
#include "support/bits.hpp"

namespace relane {
namespace {

struct NamedRegister {
  Register address;
  /// A family has "{}" where its members' number goes.
  std::string_view name;
  u32 count = 1;
  u32 stride = 1;

  Register member(u32 index) const { return Register{static_cast<u32>(address) + index * stride}; }
  std::string member_name(u32 index) const { return fmt::format(fmt::runtime(name), index); }
};

constexpr NamedRegister kNamedRegisters[] = {
    {Register::ComputePgmRsrc1, "COMPUTE_PGM_RSRC1"},
    {Register::ComputePgmRsrc2, "COMPUTE_PGM_RSRC2"},
    {Register::SpiShaderPgmRsrc1Vs, "SPI_SHADER_PGM_RSRC1_VS"},
    {Register::SpiShaderPgmRsrc2Vs, "SPI_SHADER_PGM_RSRC2_VS"},
    {Register::SpiShaderPgmRsrc1Gs, "SPI_SHADER_PGM_RSRC1_GS"},
    {Register::SpiShaderPgmRsrc2Gs, "SPI_SHADER_PGM_RSRC2_GS"},
    {Register::SpiVsOutConfig, "SPI_VS_OUT_CONFIG"},
    {Register::SpiShaderPosFormat, "SPI_SHADER_POS_FORMAT"},
    {Register::PaClVsOutCntl, "PA_CL_VS_OUT_CNTL"},
    {Register::VgtPrimitiveidEn, "VGT_PRIMITIVEID_EN"},
    {Register::VgtInstanceStepRate0, "VGT_INSTANCE_STEP_RATE_{}", 2},
    {Register::VgtEsgsRingItemsize, "VGT_ESGS_RING_ITEMSIZE"},
    {Register::VgtShaderStagesEn, "VGT_SHADER_STAGES_EN"},
    {Register::SpiShaderPgmRsrc1Ps, "SPI_SHADER_PGM_RSRC1_PS"},
    {Register::SpiShaderPgmRsrc2Ps, "SPI_SHADER_PGM_RSRC2_PS"},
    {Register::CbShaderMask, "CB_SHADER_MASK"},
    {Register::SpiPsInputCntl0, "SPI_PS_INPUT_CNTL_{}", 32},
    {Register::SpiPsInputEna, "SPI_PS_INPUT_ENA"},
    {Register::SpiPsInputAddr, "SPI_PS_INPUT_ADDR"},
    {Register::SpiPsInControl, "SPI_PS_IN_CONTROL"},
    {Register::SpiBarycCntl, "SPI_BARYC_CNTL"},
    {Register::SpiShaderZFormat, "SPI_SHADER_Z_FORMAT"},
    {Register::SpiShaderColFormat, "SPI_SHADER_COL_FORMAT"},
    {Register::CbBlend0Control, "CB_BLEND{}_CONTROL", 8},
    {Register::DbEqaa, "DB_EQAA"},
    {Register::DbShaderControl, "DB_SHADER_CONTROL"},
    {Register::CbColor0Info, "CB_COLOR{}_INFO", 8, 15},
};

}  // namespace

std::optional<Register> find_register(std::string_view name) {
  for (const NamedRegister& family : kNamedRegisters) {
    for (u32 index = 0; index < family.count; ++index) {
      if (family.member_name(index) == name) return family.member(index);
    }
  }
  return std::nullopt;
}

std::string register_name(Register address) {
  for (const NamedRegister& family : kNamedRegisters) {
    for (u32 index = 0; index < family.count; ++index) {
      if (family.member(index) == address) return family.member_name(index);
    }
  }
  return {};
}

std::vector<std::string> isa::register_names() {
  std::vector<std::string> names;
  for (const NamedRegister& family : kNamedRegisters) {
    for (u32 index = 0; index < family.count; ++index) names.push_back(family.member_name(index));
  }
  return names;
}

}  // namespace relane
