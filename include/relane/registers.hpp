#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "relane/export.h"

namespace relane {

/// A pipeline register, by its dword address in AMD's register space. Any address may be passed.
/// Each field that changes a shader's meaning is honoured or refused; docs/registers.md lists them.
enum class Register : std::uint32_t {
  ComputeDispatchInitiator = 0x2e00,
  ComputeStartX = 0x2e04,
  ComputeStartY = 0x2e05,
  ComputeStartZ = 0x2e06,
  ComputeNumThreadX = 0x2e07,
  ComputeNumThreadY = 0x2e08,
  ComputeNumThreadZ = 0x2e09,
  ComputePgmRsrc1 = 0x2e12,
  ComputePgmRsrc2 = 0x2e13,
  ComputeTmpringSize = 0x2e18,
  ComputePgmRsrc3 = 0x2e28,

  // Both vertex and pixel shaders.
  SpiTmpringSize = 0xa1ba,
  PaClClipCntl = 0xa204,
  PaSuScModeCntl = 0xa205,
  VgtPrimitiveType = 0xc242,

  // Vertex shaders. An NGG shader runs on the hardware's GS stage, and takes that stage's pair.
  SpiShaderPgmRsrc1Vs = 0x2c4a,
  SpiShaderPgmRsrc2Vs = 0x2c4b,
  SpiShaderUserDataAddrLoGs = 0x2c82,
  SpiShaderUserDataAddrHiGs = 0x2c83,
  SpiShaderPgmLoGs = 0x2c88,
  SpiShaderPgmHiGs = 0x2c89,
  SpiShaderPgmRsrc1Gs = 0x2c8a,
  SpiShaderPgmRsrc2Gs = 0x2c8b,
  PaScScreenScissorBr = 0xa00d,
  PaScVportZmin0 = 0xa0b4,
  PaScVportZmax0 = 0xa0b5,
  VgtMaxVtxIndx = 0xa100,
  VgtMinVtxIndx = 0xa101,
  VgtMultiPrimIbResetIndx = 0xa103,
  PaClVportXscale = 0xa10f,
  PaClVportXoffset = 0xa110,
  PaClVportYscale = 0xa111,
  PaClVportYoffset = 0xa112,
  PaClVportZscale = 0xa113,
  PaClVportZoffset = 0xa114,
  PaClUcp0X = 0xa16f,  ///< The first of six planes' X, Y, Z and W.
  SpiVsOutConfig = 0xa1b1,
  SpiShaderPosFormat = 0xa1c3,
  PaClVteCntl = 0xa206,
  PaClVsOutCntl = 0xa207,
  PaClNaninfCntl = 0xa208,
  PaSuPointSize = 0xa280,
  PaSuPointMinmax = 0xa281,
  VgtGsOutPrimType = 0xa29b,
  VgtPrimitiveidEn = 0xa2a1,
  VgtDrawPayloadCntl = 0xa2a6,
  VgtInstanceStepRate0 = 0xa2a8,
  VgtInstanceStepRate1 = 0xa2a9,
  VgtEsgsRingItemsize = 0xa2ab,
  VgtVtxCntEn = 0xa2ae,
  VgtShaderStagesEn = 0xa2d5,
  PaSuVtxCntl = 0xa2f9,
  GeMinVtxIndx = 0xc249,
  /// gfx10's VGT_MULTI_PRIM_IB_RESET_EN.
  GeMultiPrimIbResetEn = 0xc24b,
  GeMaxVtxIndx = 0xc259,
  GeStereoCntl = 0xc25f,
  GeUserVgprEn = 0xc262,

  // Tessellation, geometry shaders and stream output.
  SpiShaderPgmRsrc1Es = 0x2cca,
  SpiShaderPgmRsrc2Es = 0x2ccb,
  SpiShaderUserDataAddrLoHs = 0x2d02,
  SpiShaderUserDataAddrHiHs = 0x2d03,
  SpiShaderPgmLoHs = 0x2d08,
  SpiShaderPgmHiHs = 0x2d09,
  SpiShaderPgmRsrc1Hs = 0x2d0a,
  SpiShaderPgmRsrc2Hs = 0x2d0b,
  SpiShaderPgmRsrc1Ls = 0x2d4a,
  SpiShaderPgmRsrc2Ls = 0x2d4b,
  GeMaxOutputPerSubgroup = 0xa1ff,
  VgtHosMaxTessLevel = 0xa286,
  VgtHosMinTessLevel = 0xa287,
  VgtGsMode = 0xa290,
  VgtGsOnchipCntl = 0xa291,
  VgtGsvsRingOffset1 = 0xa298,
  VgtGsvsRingOffset2 = 0xa299,
  VgtGsvsRingOffset3 = 0xa29a,
  VgtMultiPrimIbResetEn = 0xa2a5,
  VgtGsvsRingItemsize = 0xa2ac,
  VgtStrmoutBufferSize0 = 0xa2b4,    ///< The first of four, each four registers on.
  VgtStrmoutVtxStride0 = 0xa2b5,     ///< The first of four, each four registers on.
  VgtStrmoutBufferOffset0 = 0xa2b7,  ///< The first of four, each four registers on.
  VgtGsMaxVertOut = 0xa2ce,
  GeNggSubgrpCntl = 0xa2d3,
  VgtLsHsConfig = 0xa2d6,
  VgtTfParam = 0xa2db,
  VgtGsInstanceCnt = 0xa2e4,
  VgtStrmoutConfig = 0xa2e5,
  VgtStrmoutBufferConfig = 0xa2e6,

  // Pixel shaders.
  SpiShaderPgmRsrc1Ps = 0x2c0a,
  SpiShaderPgmRsrc2Ps = 0x2c0b,
  CbShaderMask = 0xa08f,
  SpiPsInputCntl0 = 0xa191,  ///< The first of 32; see `spi_ps_input_cntl`.
  SpiPsInputEna = 0xa1b3,
  SpiPsInputAddr = 0xa1b4,
  SpiInterpControl0 = 0xa1b5,
  SpiPsInControl = 0xa1b6,
  SpiBarycCntl = 0xa1b8,
  SpiShaderZFormat = 0xa1c4,
  SpiShaderColFormat = 0xa1c5,
  CbBlend0Control = 0xa1e0,
  DbEqaa = 0xa201,
  DbShaderControl = 0xa203,
  DbDepthControl = 0xa200,
  DbStencilControl = 0xa10b,
  PaScModeCntl1 = 0xa293,
  DbAlphaToMask = 0xa2dc,
  PaScAaConfig = 0xa2f8,
  CbColor0Info = 0xa31c,  ///< The first of 8; see `cb_color_info`.

  /// No hardware register, and in no bank: it stands for an indirect draw's packet. See
  /// `indirect_register`.
  DrawIndirect = 0x10000,
};

constexpr Register spi_ps_input_cntl(std::uint32_t attribute) {
  return Register{static_cast<std::uint32_t>(Register::SpiPsInputCntl0) + attribute};
}

constexpr Register cb_color_info(std::uint32_t target) {
  return Register{static_cast<std::uint32_t>(Register::CbColor0Info) + 15 * target};
}

struct RegisterValue {
  Register address{};
  std::uint32_t value = 0;
};

/// The register that AMD calls `name`, such as "SPI_PS_INPUT_CNTL_3", among those above.
RELANE_API std::optional<Register> find_register(std::string_view name);
/// AMD's name for one of the registers above; empty for any other.
RELANE_API std::string register_name(Register address);

}  // namespace relane
