#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr ProgramRegisters kHsProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Hs,
                                      .rsrc2 = Register::SpiShaderPgmRsrc2Hs,
                                      .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                      .f16_overflow = SPI_SHADER_PGM_RSRC1_HS::FP16_OVFL,
                                      .high_user_sgprs = SPI_SHADER_PGM_RSRC2_HS::USER_SGPR_MSB,
                                      .exceptions = SPI_SHADER_PGM_RSRC2_HS::EXCP_EN,
                                      .shared_vgprs = SPI_SHADER_PGM_RSRC2_HS::SHARED_VGPR_CNT,
                                      .wave32 = VGT_SHADER_STAGES_EN::HS_W32_EN};

/// Returns the SGPR that the scratch offset would take.
u32 read_merged_hs_inputs(const GivenRegisters& registers, Launch& launch) {
  GraphicsLaunch& graphics = launch.graphics;
  launch.first_user_sgpr = 8;
  graphics.lds_bytes = registers.get(SPI_SHADER_PGM_RSRC2_HS::LDS_SIZE) * kLdsGranule;
  append_merged_addresses(registers, Register::SpiShaderUserDataAddrLoHs,
                          Register::SpiShaderPgmLoHs, graphics.sgprs);
  u32 sgpr = 2;
  append_ring_offset(graphics.sgprs, sgpr, Ring::OffChip);
  append_input(graphics.sgprs, sgpr, InputKind::MergedWaveInfo);
  append_ring_offset(graphics.sgprs, sgpr, Ring::Factors);
  const u32 last = registers.get(SPI_SHADER_PGM_RSRC1_HS::LS_VGPR_COMP_CNT, 3);
  append_control_point_ids(registers, 2, last, graphics.vgprs);
  return sgpr;
}

u32 read_lone_hs_inputs(const GivenRegisters& registers, Launch& launch) {
  std::vector<StageInput>& sgprs = launch.graphics.sgprs;
  u32 sgpr = launch.user_sgpr_count;
  if (registers.is_set(SPI_SHADER_PGM_RSRC2_HS::OC_LDS_EN))
    append_ring_offset(sgprs, sgpr, Ring::OffChip);
  if (registers.is_set(SPI_SHADER_PGM_RSRC2_HS::TG_SIZE_EN))
    append_input(sgprs, sgpr, InputKind::HullGroupSize);
  append_ring_offset(sgprs, sgpr, Ring::Factors);
  return sgpr;
}

}  // namespace

Result<void> read_hs_registers(const GivenRegisters& registers, Launch& launch) {
  if (auto read = read_program_registers(registers, kHsProgram, launch); !read) return read;
  launch.graphics.vgprs = {{0, InputKind::PrimitiveId}, {1, InputKind::HullIds}};
  const u32 sgpr = registers.traits().merges_stages ? read_merged_hs_inputs(registers, launch)
                                                    : read_lone_hs_inputs(registers, launch);
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(registers.get(kHsProgram.rsrc2)))
    launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
  return {};
}

}  // namespace relane::isa
