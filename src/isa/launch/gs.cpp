#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr ProgramRegisters kGsProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Gs,
                                      .rsrc2 = Register::SpiShaderPgmRsrc2Gs,
                                      .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                      .f16_overflow = SPI_SHADER_PGM_RSRC1_GS::FP16_OVFL,
                                      .high_user_sgprs = SPI_SHADER_PGM_RSRC2_GS::USER_SGPR_MSB,
                                      .exceptions = SPI_SHADER_PGM_RSRC2_GS::EXCP_EN,
                                      .shared_vgprs = SPI_SHADER_PGM_RSRC2_GS::SHARED_VGPR_CNT,
                                      .wave32 = VGT_SHADER_STAGES_EN::GS_W32_EN};

constexpr FixedField kFixedForNgg[] = {
    {VGT_SHADER_STAGES_EN::GS_FAST_LAUNCH, "mesh shaders are not supported"}};

/// Returns the SGPR that the scratch offset would take.
u32 read_merged_gs_inputs(const GivenRegisters& registers, Launch& launch) {
  using namespace SPI_SHADER_PGM_RSRC2_GS;
  GraphicsLaunch& graphics = launch.graphics;
  launch.first_user_sgpr = 8;
  graphics.lds_bytes = registers.get(LDS_SIZE) * kLdsGranule;
  append_merged_addresses(registers, Register::SpiShaderUserDataAddrLoGs,
                          Register::SpiShaderPgmLoGs, graphics.sgprs);
  u32 sgpr = 2;
  if (graphics.vertex.ngg) {
    append_input(graphics.sgprs, sgpr, InputKind::NggGroupInfo);
  } else {
    append_ring_offset(graphics.sgprs, sgpr, Ring::GsVs);
  }
  append_input(graphics.sgprs, sgpr, InputKind::MergedWaveInfo);
  if (graphics.tessellation) append_ring_offset(graphics.sgprs, sgpr, Ring::OffChip);
  graphics.vgprs = {
      {0, InputKind::CornerPair, 0}, {1, InputKind::CornerPair, 1}, {2, InputKind::PrimitiveId}};
  if (graphics.geometry.has_shader) {
    graphics.vgprs.push_back({3, InputKind::GeometryInstance});
    graphics.vgprs.push_back({4, InputKind::CornerPair, 2});
  }
  append_vertex_or_domain_ids(registers, 5, registers.get(ES_VGPR_COMP_CNT, 3), graphics);
  return 5;
}

u32 read_lone_gs_inputs(Launch& launch) {
  GraphicsLaunch& graphics = launch.graphics;
  u32 sgpr = launch.user_sgpr_count;
  append_ring_offset(graphics.sgprs, sgpr, Ring::GsVs);
  append_input(graphics.sgprs, sgpr, InputKind::Constant);  // The wave's number, for its messages.
  u32 vgpr = 0;
  for (u32 corner = 0; corner < 6; ++corner) {
    if (corner == 2) append_input(graphics.vgprs, vgpr, InputKind::PrimitiveId);
    append_input(graphics.vgprs, vgpr, InputKind::CornerOffset, corner);
  }
  append_input(graphics.vgprs, vgpr, InputKind::GeometryInstance);
  return sgpr;
}

}  // namespace

Result<void> read_gs_registers(const GivenRegisters& registers, Launch& launch) {
  if (auto checked = check_fields(registers, kFixedForNgg); !checked) return checked;
  if (auto read = read_program_registers(registers, kGsProgram, launch); !read) return read;
  const u32 sgpr = registers.traits().merges_stages ? read_merged_gs_inputs(registers, launch)
                                                    : read_lone_gs_inputs(launch);
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(registers.get(kGsProgram.rsrc2)))
    launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
  if (launch.stage != HardwareStage::Ngg) return {};
  return read_vertex_outputs(registers, launch.graphics.vertex);
}

}  // namespace relane::isa
