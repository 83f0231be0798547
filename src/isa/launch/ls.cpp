#include "isa/launch/stage_registers.hpp"

namespace relane::isa {

Result<void> read_ls_registers(const GivenRegisters& registers, Launch& launch) {
  using namespace fields;
  constexpr ProgramRegisters kProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Ls,
                                      .rsrc2 = Register::SpiShaderPgmRsrc2Ls,
                                      .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                      .exceptions = SPI_SHADER_PGM_RSRC2_LS::EXCP_EN};
  if (auto read = read_program_registers(registers, kProgram, launch); !read) return read;
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(registers.get(kProgram.rsrc2)))
    launch.scratch_offset_sgpr = static_cast<u8>(launch.user_sgpr_count);
  launch.graphics.lds_bytes = registers.get(SPI_SHADER_PGM_RSRC2_LS::LDS_SIZE) * kLdsGranule;
  const u32 last = registers.get(SPI_SHADER_PGM_RSRC1_LS::VGPR_COMP_CNT, 3);
  append_control_point_ids(registers, 0, last, launch.graphics.vgprs);
  return {};
}

}  // namespace relane::isa
