#include <algorithm>

#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

constexpr ProgramRegisters kClassicProgram{
    .rsrc1 = Register::SpiShaderPgmRsrc1Vs,
    .rsrc2 = Register::SpiShaderPgmRsrc2Vs,
    .scratch_ring = Register::SpiTmpringSize,
    .f16_overflow_bit = 31,
    .exceptions = {Register::SpiShaderPgmRsrc2Vs, "EXCP_EN", 13, 9},
    .shared_vgprs = {Register::SpiShaderPgmRsrc2Vs, "SHARED_VGPR_CNT", 28, 4},
    .wave32 = {Register::VgtShaderStagesEn, "VS_W32_EN", 23}};
constexpr ProgramRegisters kNggProgram{
    .rsrc1 = Register::SpiShaderPgmRsrc1Gs,
    .rsrc2 = Register::SpiShaderPgmRsrc2Gs,
    .scratch_ring = Register::SpiTmpringSize,
    .f16_overflow_bit = 31,
    .exceptions = {Register::SpiShaderPgmRsrc2Gs, "EXCP_EN", 7, 9},
    .shared_vgprs = {Register::SpiShaderPgmRsrc2Gs, "SHARED_VGPR_CNT", 28, 4},
    .wave32 = {Register::VgtShaderStagesEn, "GS_W32_EN", 22}};

constexpr std::string_view kNoTessellation = "tessellation is not supported";
constexpr std::string_view kNoGeometry = "geometry shaders are not supported";
constexpr std::string_view kNoStreamOutput = "stream output is not supported";
constexpr std::string_view kNoDispatchDraw = "a draw that a dispatch feeds is not supported";
constexpr std::string_view kNoWaveNumbers = "Vulkan does not number a draw's waves";
constexpr std::string_view kNoPrimitiveData = "data for each primitive is not supported";

constexpr FixedField kFixedForVertices[] = {
    {{Register::VgtShaderStagesEn, "LS_EN", 0, 2}, kNoTessellation},
    {{Register::VgtShaderStagesEn, "HS_EN", 2}, kNoTessellation},
    {{Register::VgtShaderStagesEn, "GS_EN", 5}, kNoGeometry},
    {{Register::VgtShaderStagesEn, "DISPATCH_DRAW_EN", 9}, kNoDispatchDraw},
    {{Register::VgtPrimitiveidEn, "PRIMITIVEID_EN", 0},
     "Vulkan tells a vertex shader nothing of its primitive"},
    {{Register::VgtVtxCntEn, "VTX_CNT_EN", 0}, "Vulkan does not count a draw's vertices"},
    {{Register::SpiVsOutConfig, "VS_HALF_PACK", 6}, "half-packed parameters are not supported"},
    {{Register::PaClVsOutCntl, "USE_VTX_EDGE_FLAG", 17}, "Vulkan has no edge flags"},
    {{Register::PaClVsOutCntl, "USE_VTX_KILL_FLAG", 20}, "the vertex kill flag is not supported"},
    {{Register::PaClVsOutCntl, "USE_VTX_GS_CUT_FLAG", 25}, kNoGeometry}};

constexpr FixedField kFixedForGfx10Vertices[] = {
    {{Register::PaClVsOutCntl, "USE_VTX_SHD_OBJPRIM_ID", 26}, kNoPrimitiveData},
    {{Register::PaClVsOutCntl, "USE_VTX_LINE_WIDTH", 27}, "a vertex cannot set a line's width"},
    {{Register::PaClVsOutCntl, "USE_VTX_VRS_RATE", 28}, "shading rates are not supported"},
    {{Register::SpiVsOutConfig, "PRIM_EXPORT_COUNT", 8, 5}, kNoPrimitiveData},
    {{Register::VgtDrawPayloadCntl, "EN_PRIM_PAYLOAD", 3}, kNoPrimitiveData},
    {{Register::GeUserVgprEn, "EN_USER_VGPR1", 0}, "user VGPRs are not supported"},
    {{Register::GeUserVgprEn, "EN_USER_VGPR2", 1}, "user VGPRs are not supported"},
    {{Register::GeUserVgprEn, "EN_USER_VGPR3", 2}, "user VGPRs are not supported"},
    {{Register::GeStereoCntl, "EN_STEREO", 8}, "stereo drawing is not supported"}};

constexpr FixedField kFixedForClassic[] = {
    {{Register::VgtShaderStagesEn, "ES_EN", 3, 2}, kNoGeometry},
    {{Register::VgtShaderStagesEn, "VS_EN", 6, 2}, kNoGeometry},
    {{Register::VgtShaderStagesEn, "VS_WAVE_ID_EN", 12}, kNoWaveNumbers},
    {{Register::SpiShaderPgmRsrc2Vs, "SO_EN", 12}, kNoStreamOutput},
    {{Register::SpiShaderPgmRsrc2Vs, "SO_BASE0_EN", 8}, kNoStreamOutput},
    {{Register::SpiShaderPgmRsrc2Vs, "SO_BASE1_EN", 9}, kNoStreamOutput},
    {{Register::SpiShaderPgmRsrc2Vs, "SO_BASE2_EN", 10}, kNoStreamOutput},
    {{Register::SpiShaderPgmRsrc2Vs, "SO_BASE3_EN", 11}, kNoStreamOutput},
    {{Register::SpiShaderPgmRsrc2Vs, "PC_BASE_EN", 22}, "a host has no parameter cache"},
    {{Register::SpiShaderPgmRsrc2Vs, "DISPATCH_DRAW_EN", 24}, kNoDispatchDraw}};

constexpr FixedField kFixedForNgg[] = {
    {{Register::VgtShaderStagesEn, "GS_FAST_LAUNCH", 19, 2}, "mesh shaders are not supported"},
    {{Register::VgtShaderStagesEn, "NGG_WAVE_ID_EN", 24}, kNoWaveNumbers}};

/// The four VGPRs that identify a vertex, of which `last` is the last that the hardware fills.
void append_vertex_ids(const GivenRegisters& registers, u32 index, u32 last,
                       std::vector<StageInput>& vgprs) {
  append_input(vgprs, index, InputKind::VertexIndex);
  for (u32 slot = 1; slot <= std::min(last, 2U); ++slot) {
    const u32 rate = registers.get(
        slot == 1 ? Register::VgtInstanceStepRate0 : Register::VgtInstanceStepRate1, 1);
    // gfx10 has user VGPRs here instead. A rate of 0 never steps.
    const bool steps = !registers.gfx10() && rate != 0;
    append_input(vgprs, index, steps ? InputKind::InstanceIndex : InputKind::Constant,
                 steps ? rate : 0);
  }
  if (last == 3) append_input(vgprs, index, InputKind::InstanceIndex, 1);
}

void read_classic_inputs(const GivenRegisters& registers, Launch& launch) {
  GraphicsLaunch& graphics = launch.graphics;
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Vs);
  u32 sgpr = launch.user_sgpr_count;
  if (test_bit(rsrc2, 7)) append_input(graphics.sgprs, sgpr, InputKind::Constant);  // off-chip base
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = static_cast<u8>(sgpr);
  const u32 last = registers.get({Register::SpiShaderPgmRsrc1Vs, "VGPR_COMP_CNT", 24, 2}, 3);
  append_vertex_ids(registers, 0, last, graphics.vgprs);
}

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
  GraphicsLaunch& graphics = launch.graphics;
  const u32 rsrc2 = registers.get(Register::SpiShaderPgmRsrc2Gs, 3 << 16);
  launch.first_user_sgpr = 8;
  if (test_bit(rsrc2, 0)) launch.scratch_offset_sgpr = 5;
  graphics.lds_bytes = bit_field(rsrc2, 19, 8) * kLdsGranule;
  graphics.sgprs = {{2, InputKind::NggGroupInfo}, {3, InputKind::NggWaveInfo}};
  append_address(registers, Register::SpiShaderUserDataAddrLoGs, 0, 0, graphics.sgprs);
  append_address(registers, Register::SpiShaderPgmLoGs, 8, 6, graphics.sgprs);

  graphics.vertex.passthrough = test_bit(registers.get(Register::VgtShaderStagesEn), 25);
  graphics.vertex.ring_item_size =
      bit_field(registers.get(Register::VgtEsgsRingItemsize, 1), 0, 15);
  graphics.vgprs = {{0, InputKind::NggPrimitive, 0}, {1, InputKind::NggPrimitive, 1}};
  append_vertex_ids(registers, 5, bit_field(rsrc2, 16, 2), graphics.vgprs);
}

void read_vertex_outputs(const GivenRegisters& registers, VertexState& vertex) {
  const u32 control = registers.get(Register::PaClVsOutCntl);
  const bool misc = test_bit(control, 21);
  u32 next = 1;
  if (misc) vertex.positions[next++] = PositionExport::Misc;
  if (test_bit(control, 22)) vertex.positions[next++] = PositionExport::Distances0To3;
  if (test_bit(control, 23)) vertex.positions[next++] = PositionExport::Distances4To7;

  const u32 exported = (test_bit(control, 22) ? 0x0f : 0) | (test_bit(control, 23) ? 0xf0 : 0);
  vertex.clip_distances = static_cast<u8>(control & exported);
  // Clipping by a distance already removes all that culling by it would.
  vertex.cull_distances = static_cast<u8>((control >> 8) & exported & ~control);
  vertex.point_size = misc && test_bit(control, 16);
  vertex.layer = misc && test_bit(control, 18);
  vertex.viewport = misc && test_bit(control, 19);
  vertex.viewport_above_layer = registers.gfx10();
  if (const auto radii = registers.find(Register::PaSuPointMinmax)) {
    // Each is a radius in sixteenths of a pixel.
    vertex.point_size_limits = {static_cast<float>(*radii & 0xffff) / 8,
                                static_cast<float>(*radii >> 16) / 8};
  }
}

}  // namespace

Result<void> read_vertex_registers(const GivenRegisters& registers, Launch& launch) {
  constexpr Field kNgg{Register::VgtShaderStagesEn, "PRIMGEN_EN", 13};
  VertexState& vertex = launch.graphics.vertex;
  vertex.ngg = registers.gfx10() && registers.get(kNgg, launch.arch == Arch::Ps5 ? 1 : 0) != 0;

  using Fields = std::span<const FixedField>;
  for (const Fields fields :
       {Fields(kFixedForVertices), vertex.ngg ? Fields(kFixedForNgg) : Fields(kFixedForClassic),
        registers.gfx10() ? Fields(kFixedForGfx10Vertices) : Fields()}) {
    if (auto checked = check_fields(registers, fields); !checked) return checked;
  }
  auto read = read_program_registers(registers, vertex.ngg ? kNggProgram : kClassicProgram, launch);
  if (!read) return read;
  vertex.ngg ? read_ngg_inputs(registers, launch) : read_classic_inputs(registers, launch);
  read_vertex_outputs(registers, vertex);
  return check_position_state(registers, vertex);
}

}  // namespace relane::isa
