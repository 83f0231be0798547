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

constexpr FixedField kFixedForVs[] = {{SPI_SHADER_PGM_RSRC2_VS::DISPATCH_DRAW_EN, kNoDispatchDraw}};

void read_vs_sgprs(const GivenRegisters& registers, Launch& launch) {
  using namespace SPI_SHADER_PGM_RSRC2_VS;
  std::vector<StageInput>& sgprs = launch.graphics.sgprs;
  const u32 rsrc2 = registers.get(kAddress);
  u32 sgpr = launch.user_sgpr_count;
  if (SO_EN.is_set_in(rsrc2) || OC_LDS_EN.is_set_in(rsrc2))
    append_input(sgprs, sgpr, InputKind::StreamConfig);
  if (SO_EN.is_set_in(rsrc2)) append_input(sgprs, sgpr, InputKind::StreamIndex);
  for (u32 buffer = 0; buffer < kStreamCount; ++buffer) {
    if (!test_bit(rsrc2, SO_BASE0_EN.first + buffer)) continue;
    const Register offset = stream_register(Register::VgtStrmoutBufferOffset0, buffer);
    append_input(sgprs, sgpr, InputKind::DrawRegister, static_cast<u32>(offset));
  }
  if (OC_LDS_EN.is_set_in(rsrc2)) append_ring_offset(sgprs, sgpr, Ring::OffChip);
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(rsrc2))
    launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
}

void read_vs_vgprs(const GivenRegisters& registers, GraphicsLaunch& graphics) {
  if (registers.shader().stage == Stage::Copy) {
    graphics.vgprs = {{0, InputKind::CopyOffset}};
    return;
  }
  const u32 last = registers.get(SPI_SHADER_PGM_RSRC1_VS::VGPR_COMP_CNT, 3);
  append_vertex_or_domain_ids(registers, 0, last, graphics);
  if (!graphics.tessellation && last >= 2 && registers.is_set(VGT_PRIMITIVEID_EN::PRIMITIVEID_EN))
    graphics.vgprs[2] = {2, InputKind::PrimitiveId};
}

}  // namespace

Result<void> read_vs_registers(const GivenRegisters& registers, Launch& launch) {
  if (auto checked = check_fields(registers, kFixedForVs); !checked) return checked;
  if (auto read = read_program_registers(registers, kVsProgram, launch); !read) return read;
  if (!launch.graphics.tessellation) launch.lds_bytes = registers.shader().lds_bytes;
  read_vs_sgprs(registers, launch);
  read_vs_vgprs(registers, launch.graphics);
  return read_vertex_outputs(registers, launch.graphics.vertex);
}

}  // namespace relane::isa
