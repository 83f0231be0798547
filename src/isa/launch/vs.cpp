#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr ProgramRegisters kVsProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Vs,
                                      .rsrc2 = Register::SpiShaderPgmRsrc2Vs,
                                      .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                      .f16_overflow = SPI_SHADER_PGM_RSRC1_VS::FP16_OVFL,
                                      .high_user_sgprs = SPI_SHADER_PGM_RSRC2_VS::USER_SGPR_MSB,
                                      .exceptions = SPI_SHADER_PGM_RSRC2_VS::EXCP_EN,
                                      .shared_vgprs = SPI_SHADER_PGM_RSRC2_VS::SHARED_VGPR_CNT,
                                      .wave32 = VGT_SHADER_STAGES_EN::VS_W32_EN};

constexpr std::string_view kNoStreamOutput = "stream output is not supported";

constexpr FixedField kFixedForVs[] = {
    {VGT_SHADER_STAGES_EN::ES_EN, kNoGeometry},
    {VGT_SHADER_STAGES_EN::VS_EN, kNoGeometry},
    {VGT_SHADER_STAGES_EN::VS_WAVE_ID_EN, kNoWaveNumbers},
    {SPI_SHADER_PGM_RSRC2_VS::SO_EN, kNoStreamOutput},
    {SPI_SHADER_PGM_RSRC2_VS::SO_BASE0_EN, kNoStreamOutput},
    {SPI_SHADER_PGM_RSRC2_VS::SO_BASE1_EN, kNoStreamOutput},
    {SPI_SHADER_PGM_RSRC2_VS::SO_BASE2_EN, kNoStreamOutput},
    {SPI_SHADER_PGM_RSRC2_VS::SO_BASE3_EN, kNoStreamOutput},
    {SPI_SHADER_PGM_RSRC2_VS::PC_BASE_EN, "a host has no parameter cache"},
    {SPI_SHADER_PGM_RSRC2_VS::DISPATCH_DRAW_EN, kNoDispatchDraw}};

void read_vs_inputs(const GivenRegisters& registers, Launch& launch) {
  GraphicsLaunch& graphics = launch.graphics;
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Vs);
  u32 sgpr = launch.user_sgpr_count;
  if (SPI_SHADER_PGM_RSRC2_VS::OC_LDS_EN.is_set_in(rsrc2))
    append_input(graphics.sgprs, sgpr, InputKind::Constant);
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(rsrc2))
    launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
  const u32 last = registers.get(SPI_SHADER_PGM_RSRC1_VS::VGPR_COMP_CNT, 3);
  append_vertex_ids(registers, 0, last, graphics.vgprs);
}

}  // namespace

Result<void> read_vs_registers(const GivenRegisters& registers, Launch& launch) {
  if (auto checked = check_vertex_state(registers); !checked) return checked;
  if (auto checked = check_fields(registers, kFixedForVs); !checked) return checked;
  if (auto read = read_program_registers(registers, kVsProgram, launch); !read) return read;
  read_vs_inputs(registers, launch);
  return read_vertex_outputs(registers, launch.graphics.vertex);
}

}  // namespace relane::isa
