#include "isa/launch/register_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "isa/launch/given_registers.hpp"

namespace relane {
namespace {

struct NamedRegister {
  Register address;
  /// A family has "{}" where its members' number goes.
  std::string_view name;
  u32 count = 1;
  u32 stride = 1;

  Register member(u32 index) const { return isa::register_after(address, index * stride); }
  std::string member_name(u32 index) const { return fmt::format(fmt::runtime(name), index); }
};

constexpr NamedRegister kNamedRegisters[] = {
    {Register::ComputePgmRsrc1, "COMPUTE_PGM_RSRC1"},
    {Register::ComputePgmRsrc2, "COMPUTE_PGM_RSRC2"},
    {Register::ComputeDispatchInitiator, "COMPUTE_DISPATCH_INITIATOR"},
    {Register::ComputeStartX, "COMPUTE_START_X"},
    {Register::ComputeStartY, "COMPUTE_START_Y"},
    {Register::ComputeStartZ, "COMPUTE_START_Z"},
    {Register::ComputeNumThreadX, "COMPUTE_NUM_THREAD_X"},
    {Register::ComputeNumThreadY, "COMPUTE_NUM_THREAD_Y"},
    {Register::ComputeNumThreadZ, "COMPUTE_NUM_THREAD_Z"},
    {Register::ComputeTmpringSize, "COMPUTE_TMPRING_SIZE"},
    {Register::ComputePgmRsrc3, "COMPUTE_PGM_RSRC3"},
    {Register::SpiTmpringSize, "SPI_TMPRING_SIZE"},
    {Register::PaClClipCntl, "PA_CL_CLIP_CNTL"},
    {Register::PaSuScModeCntl, "PA_SU_SC_MODE_CNTL"},
    {Register::VgtPrimitiveType, "VGT_PRIMITIVE_TYPE"},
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
    {Register::SpiShaderUserDataAddrLoGs, "SPI_SHADER_USER_DATA_ADDR_LO_GS"},
    {Register::SpiShaderUserDataAddrHiGs, "SPI_SHADER_USER_DATA_ADDR_HI_GS"},
    {Register::SpiShaderPgmLoGs, "SPI_SHADER_PGM_LO_GS"},
    {Register::SpiShaderPgmHiGs, "SPI_SHADER_PGM_HI_GS"},
    {Register::VgtMaxVtxIndx, "VGT_MAX_VTX_INDX"},
    {Register::VgtMinVtxIndx, "VGT_MIN_VTX_INDX"},
    {Register::PaClVteCntl, "PA_CL_VTE_CNTL"},
    {Register::PaClNaninfCntl, "PA_CL_NANINF_CNTL"},
    {Register::PaScScreenScissorBr, "PA_SC_SCREEN_SCISSOR_BR"},
    {Register::PaScVportZmin0, "PA_SC_VPORT_ZMIN_0"},
    {Register::PaScVportZmax0, "PA_SC_VPORT_ZMAX_0"},
    {Register::PaClVportXscale, "PA_CL_VPORT_XSCALE"},
    {Register::PaClVportXoffset, "PA_CL_VPORT_XOFFSET"},
    {Register::PaClVportYscale, "PA_CL_VPORT_YSCALE"},
    {Register::PaClVportYoffset, "PA_CL_VPORT_YOFFSET"},
    {Register::PaClVportZscale, "PA_CL_VPORT_ZSCALE"},
    {Register::PaClVportZoffset, "PA_CL_VPORT_ZOFFSET"},
    {Register::PaSuPointSize, "PA_SU_POINT_SIZE"},
    {Register::PaSuPointMinmax, "PA_SU_POINT_MINMAX"},
    {Register::VgtGsOutPrimType, "VGT_GS_OUT_PRIM_TYPE"},
    {Register::VgtDrawPayloadCntl, "VGT_DRAW_PAYLOAD_CNTL"},
    {Register::VgtVtxCntEn, "VGT_VTX_CNT_EN"},
    {Register::PaSuVtxCntl, "PA_SU_VTX_CNTL"},
    {Register::GeMinVtxIndx, "GE_MIN_VTX_INDX"},
    {Register::GeMaxVtxIndx, "GE_MAX_VTX_INDX"},
    {Register::GeStereoCntl, "GE_STEREO_CNTL"},
    {Register::GeUserVgprEn, "GE_USER_VGPR_EN"},
    {Register::PaClUcp0X, "PA_CL_UCP_{}_X", 6, 4},
    {isa::register_after(Register::PaClUcp0X, 1), "PA_CL_UCP_{}_Y", 6, 4},
    {isa::register_after(Register::PaClUcp0X, 2), "PA_CL_UCP_{}_Z", 6, 4},
    {isa::register_after(Register::PaClUcp0X, 3), "PA_CL_UCP_{}_W", 6, 4},
    {Register::SpiShaderPgmRsrc1Es, "SPI_SHADER_PGM_RSRC1_ES"},
    {Register::SpiShaderPgmRsrc2Es, "SPI_SHADER_PGM_RSRC2_ES"},
    {Register::SpiShaderUserDataAddrLoHs, "SPI_SHADER_USER_DATA_ADDR_LO_HS"},
    {Register::SpiShaderUserDataAddrHiHs, "SPI_SHADER_USER_DATA_ADDR_HI_HS"},
    {Register::SpiShaderPgmLoHs, "SPI_SHADER_PGM_LO_HS"},
    {Register::SpiShaderPgmHiHs, "SPI_SHADER_PGM_HI_HS"},
    {Register::SpiShaderPgmRsrc1Hs, "SPI_SHADER_PGM_RSRC1_HS"},
    {Register::SpiShaderPgmRsrc2Hs, "SPI_SHADER_PGM_RSRC2_HS"},
    {Register::SpiShaderPgmRsrc1Ls, "SPI_SHADER_PGM_RSRC1_LS"},
    {Register::SpiShaderPgmRsrc2Ls, "SPI_SHADER_PGM_RSRC2_LS"},
    {Register::GeMaxOutputPerSubgroup, "GE_MAX_OUTPUT_PER_SUBGROUP"},
    {Register::VgtHosMaxTessLevel, "VGT_HOS_MAX_TESS_LEVEL"},
    {Register::VgtHosMinTessLevel, "VGT_HOS_MIN_TESS_LEVEL"},
    {Register::VgtGsMode, "VGT_GS_MODE"},
    {Register::VgtGsOnchipCntl, "VGT_GS_ONCHIP_CNTL"},
    {Register::VgtGsvsRingOffset1, "VGT_GSVS_RING_OFFSET_1"},
    {Register::VgtGsvsRingOffset2, "VGT_GSVS_RING_OFFSET_2"},
    {Register::VgtGsvsRingOffset3, "VGT_GSVS_RING_OFFSET_3"},
    {Register::VgtMultiPrimIbResetEn, "VGT_MULTI_PRIM_IB_RESET_EN"},
    {Register::VgtMultiPrimIbResetIndx, "VGT_MULTI_PRIM_IB_RESET_INDX"},
    {Register::GeMultiPrimIbResetEn, "GE_MULTI_PRIM_IB_RESET_EN"},
    {Register::VgtGsvsRingItemsize, "VGT_GSVS_RING_ITEMSIZE"},
    {Register::VgtStrmoutBufferSize0, "VGT_STRMOUT_BUFFER_SIZE_{}", 4, 4},
    {Register::VgtStrmoutVtxStride0, "VGT_STRMOUT_VTX_STRIDE_{}", 4, 4},
    {Register::VgtStrmoutBufferOffset0, "VGT_STRMOUT_BUFFER_OFFSET_{}", 4, 4},
    {Register::VgtGsMaxVertOut, "VGT_GS_MAX_VERT_OUT"},
    {Register::GeNggSubgrpCntl, "GE_NGG_SUBGRP_CNTL"},
    {Register::VgtLsHsConfig, "VGT_LS_HS_CONFIG"},
    {Register::VgtTfParam, "VGT_TF_PARAM"},
    {Register::VgtGsInstanceCnt, "VGT_GS_INSTANCE_CNT"},
    {Register::VgtStrmoutConfig, "VGT_STRMOUT_CONFIG"},
    {Register::VgtStrmoutBufferConfig, "VGT_STRMOUT_BUFFER_CONFIG"},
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
    {Register::DbDepthControl, "DB_DEPTH_CONTROL"},
    {Register::DbStencilControl, "DB_STENCIL_CONTROL"},
    {Register::SpiInterpControl0, "SPI_INTERP_CONTROL_0"},
    {Register::PaScModeCntl1, "PA_SC_MODE_CNTL_1"},
    {Register::DbAlphaToMask, "DB_ALPHA_TO_MASK"},
    {Register::PaScAaConfig, "PA_SC_AA_CONFIG"},
    {Register::CbColor0Info, "CB_COLOR{}_INFO", 8, 15},
    {Register::DrawIndirect, "DRAW_INDIRECT"},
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

std::vector<Register> isa::registers_of(Arch arch) {
  // The geometry engine came with merged stages, and took some registers over from the VGT.
  constexpr std::array kMoved{Register::VgtMinVtxIndx, Register::VgtMaxVtxIndx,
                              Register::VgtMultiPrimIbResetEn};
  std::vector<Register> addresses;
  for (const NamedRegister& family : kNamedRegisters) {
    const bool is_absent = traits_of(arch).merges_stages
                               ? std::ranges::find(kMoved, family.address) != kMoved.end()
                               : family.name.starts_with("GE_");
    if (family.address == Register::DrawIndirect) continue;
    for (u32 index = 0; index < family.count && !is_absent; ++index)
      addresses.push_back(family.member(index));
  }
  return addresses;
}

std::vector<std::string> isa::register_names() {
  std::vector<std::string> names;
  for (const NamedRegister& family : kNamedRegisters) {
    for (u32 index = 0; index < family.count; ++index) names.push_back(family.member_name(index));
  }
  return names;
}

}  // namespace relane
