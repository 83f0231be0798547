#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr ProgramRegisters kNggProgram{.rsrc1 = Register::SpiShaderPgmRsrc1Gs,
                                       .rsrc2 = Register::SpiShaderPgmRsrc2Gs,
                                       .scratch_per_wave = SPI_TMPRING_SIZE::WAVESIZE,
                                       .f16_overflow = SPI_SHADER_PGM_RSRC1_GS::FP16_OVFL,
                                       .high_user_sgprs = SPI_SHADER_PGM_RSRC2_GS::USER_SGPR_MSB,
                                       .exceptions = SPI_SHADER_PGM_RSRC2_GS::EXCP_EN,
                                       .shared_vgprs = SPI_SHADER_PGM_RSRC2_GS::SHARED_VGPR_CNT,
                                       .wave32 = VGT_SHADER_STAGES_EN::GS_W32_EN};

constexpr FixedField kFixedForNgg[] = {
    {VGT_SHADER_STAGES_EN::GS_FAST_LAUNCH, "mesh shaders are not supported"},
    {VGT_SHADER_STAGES_EN::NGG_WAVE_ID_EN, kNoWaveNumbers}};

/// Two SGPRs that hold the address in a pair of registers, shifted left.
void append_address(const GivenRegisters& registers, Register low, u32 shift, u32 sgpr,
                    std::vector<StageInput>& sgprs) {
  const u64 address = join_halves(registers.get(low), registers.get(register_after(low, 1)))
                      << shift;
  const bool given = registers.find(low).has_value();
  for (const u32 half : {low_half(address), high_half(address)}) {
    append_input(sgprs, sgpr, given ? InputKind::Constant : InputKind::Unset,
                 given ? half : static_cast<u32>(low));
  }
}

void read_ngg_inputs(const GivenRegisters& registers, Launch& launch) {
  using namespace SPI_SHADER_PGM_RSRC2_GS;
  GraphicsLaunch& graphics = launch.graphics;
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Gs, ES_VGPR_COMP_CNT.placed(3));
  launch.first_user_sgpr = 8;
  if (COMPUTE_PGM_RSRC2::SCRATCH_EN.is_set_in(rsrc2)) launch.scratch_offset_sgpr = 5;
  graphics.lds_bytes = LDS_SIZE.in(rsrc2)*kLdsGranule;
  graphics.sgprs = {{2, InputKind::NggGroupInfo}, {3, InputKind::NggWaveInfo}};
  append_address(registers, Register::SpiShaderUserDataAddrLoGs, 0, 0, graphics.sgprs);
  append_address(registers, Register::SpiShaderPgmLoGs, 8, 6, graphics.sgprs);

  graphics.vertex.passthrough = registers.is_set(VGT_SHADER_STAGES_EN::PRIMGEN_PASSTHRU_EN);
  graphics.vertex.ring_item_size = registers.get(VGT_ESGS_RING_ITEMSIZE::ITEMSIZE, 1);
  graphics.vgprs = {{0, InputKind::NggPrimitive, 0}, {1, InputKind::NggPrimitive, 1}};
  append_vertex_ids(registers, 5, ES_VGPR_COMP_CNT.in(rsrc2), graphics.vgprs);
}

}  // namespace

Result<void> read_ngg_registers(const GivenRegisters& registers, Launch& launch) {
  launch.graphics.vertex.ngg = true;
  if (auto checked = check_vertex_state(registers); !checked) return checked;
  if (auto checked = check_fields(registers, kFixedForNgg); !checked) return checked;
  if (auto read = read_program_registers(registers, kNggProgram, launch); !read) return read;
  read_ngg_inputs(registers, launch);
  return read_vertex_outputs(registers, launch.graphics.vertex);
}

}  // namespace relane::isa
