#include "isa/launch/stage_registers.hpp"

namespace relane::isa {

Result<void> read_es_registers(const GivenRegisters& registers, Launch& launch) {
  using namespace fields;
  constexpr ProgramRegisters kProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Es,
                                      .rsrc2 = Register::SpiShaderPgmRsrc2Es,
                                      .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                      .exceptions = SPI_SHADER_PGM_RSRC2_ES::EXCP_EN};
  if (auto read = read_program_registers(registers, kProgram, launch); !read) return read;
  GraphicsLaunch& graphics = launch.graphics;
  graphics.lds_bytes = registers.get(SPI_SHADER_PGM_RSRC2_ES::LDS_SIZE) * kLdsGranule;
  u32 sgpr = launch.user_sgpr_count;
  if (registers.is_set(SPI_SHADER_PGM_RSRC2_ES::OC_LDS_EN)) {
    append_ring_offset(graphics.sgprs, sgpr, Ring::OffChip);
    append_input(graphics.sgprs, sgpr, InputKind::Constant);
  }
  append_ring_offset(graphics.sgprs, sgpr, Ring::EsGs);
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(registers.get(kProgram.rsrc2)))
    launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
  const u32 last = registers.get(SPI_SHADER_PGM_RSRC1_ES::VGPR_COMP_CNT, 3);
  append_vertex_or_domain_ids(registers, 0, last, graphics);
  return {};
}

}  // namespace relane::isa
