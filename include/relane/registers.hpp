#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace relane {

/// A pipeline register, by its dword address in AMD's register space. Any address may be passed;
/// those that do not change a shader's meaning are ignored.
enum class Register : std::uint32_t {
  ComputePgmRsrc1 = 0x2e12,
  ComputePgmRsrc2 = 0x2e13,

  // Vertex shaders. An NGG shader runs on the hardware's GS stage, and takes that stage's pair.
  SpiShaderPgmRsrc1Vs = 0x2c4a,
  SpiShaderPgmRsrc2Vs = 0x2c4b,
  SpiShaderPgmRsrc1Gs = 0x2c8a,
  SpiShaderPgmRsrc2Gs = 0x2c8b,
  SpiVsOutConfig = 0xa1b1,
  SpiShaderPosFormat = 0xa1c3,
  PaClVsOutCntl = 0xa207,
  VgtPrimitiveidEn = 0xa2a1,
  VgtInstanceStepRate0 = 0xa2a8,
  VgtInstanceStepRate1 = 0xa2a9,
  VgtEsgsRingItemsize = 0xa2ab,
  VgtShaderStagesEn = 0xa2d5,

  // Pixel shaders.
  SpiShaderPgmRsrc1Ps = 0x2c0a,
  SpiShaderPgmRsrc2Ps = 0x2c0b,
  CbShaderMask = 0xa08f,
  SpiPsInputCntl0 = 0xa191,  ///< The first of 32; see `spi_ps_input_cntl`.
  SpiPsInputEna = 0xa1b3,
  SpiPsInputAddr = 0xa1b4,
  SpiPsInControl = 0xa1b6,
  SpiBarycCntl = 0xa1b8,
  SpiShaderZFormat = 0xa1c4,
  SpiShaderColFormat = 0xa1c5,
  CbBlend0Control = 0xa1e0,
  DbEqaa = 0xa201,
  DbShaderControl = 0xa203,
  CbColor0Info = 0xa31c,  ///< The first of 8; see `cb_color_info`.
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
std::optional<Register> find_register(std::string_view name);
/// AMD's name for one of the registers above; empty for any other.
std::string register_name(Register address);

}  // namespace relane
