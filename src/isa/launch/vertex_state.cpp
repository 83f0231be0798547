// What the hardware stages that export vertices share.
#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr std::string_view kNoPrimitiveData = "data for each primitive is not supported";

constexpr FixedField kFixedForVertices[] = {
    {VGT_VTX_CNT_EN::VTX_CNT_EN, "Vulkan does not count a draw's vertices"},
    {SPI_VS_OUT_CONFIG::VS_HALF_PACK, "half-packed parameters are not supported"},
    {PA_CL_VS_OUT_CNTL::USE_VTX_EDGE_FLAG, "Vulkan has no edge flags"},
    {PA_CL_VS_OUT_CNTL::USE_VTX_KILL_FLAG, "the vertex kill flag is not supported"},
    {PA_CL_VS_OUT_CNTL::USE_VTX_GS_CUT_FLAG, "a vertex cannot cut its own strip"},
    {PA_CL_VS_OUT_CNTL::USE_VTX_SHD_OBJPRIM_ID, kNoPrimitiveData},
    {PA_CL_VS_OUT_CNTL::USE_VTX_LINE_WIDTH, "a vertex cannot set a line's width"},
    {PA_CL_VS_OUT_CNTL::USE_VTX_VRS_RATE, "shading rates are not supported"},
    {SPI_VS_OUT_CONFIG::PRIM_EXPORT_COUNT, kNoPrimitiveData},
    {VGT_DRAW_PAYLOAD_CNTL::EN_PRIM_PAYLOAD, kNoPrimitiveData},
    {GE_USER_VGPR_EN::EN_USER_VGPR1, "user VGPRs are not supported"},
    {GE_USER_VGPR_EN::EN_USER_VGPR2, "user VGPRs are not supported"},
    {GE_USER_VGPR_EN::EN_USER_VGPR3, "user VGPRs are not supported"},
    {GE_STEREO_CNTL::EN_STEREO, "stereo drawing is not supported"}};

}  // namespace

Result<void> read_vertex_outputs(const GivenRegisters& registers, VertexState& vertex) {
  using namespace PA_CL_VS_OUT_CNTL;
  if (auto checked = check_fields(registers, kFixedForVertices); !checked) return checked;
  const u32 control = registers.get(kAddress);
  const bool misc = VS_OUT_MISC_VEC_ENA.is_set_in(control);
  const bool low_distances = VS_OUT_CCDIST0_VEC_ENA.is_set_in(control);
  const bool high_distances = VS_OUT_CCDIST1_VEC_ENA.is_set_in(control);
  u32 next = 1;
  if (misc) vertex.positions[next++] = PositionExport::Misc;
  if (low_distances) vertex.positions[next++] = PositionExport::Distances0To3;
  if (high_distances) vertex.positions[next++] = PositionExport::Distances4To7;

  const u32 exported = (low_distances ? 0x0f : 0) | (high_distances ? 0xf0 : 0);
  const u32 clipping = CLIP_DIST_ENA.in(control);
  vertex.clip_distances = static_cast<u8>(clipping & exported);
  // Clipping by a distance already removes all that culling by it would.
  vertex.cull_distances = static_cast<u8>(CULL_DIST_ENA.in(control)&exported & ~clipping);
  vertex.point_size = misc && USE_VTX_POINT_SIZE.is_set_in(control);
  vertex.layer = misc && USE_VTX_RENDER_TARGET_INDX.is_set_in(control);
  vertex.viewport = misc && USE_VTX_VIEWPORT_INDX.is_set_in(control);
  vertex.viewport_above_layer = registers.traits().viewport_above_layer;
  if (const auto radii = registers.find(Register::PaSuPointMinmax)) {
    // Each is a radius in sixteenths of a pixel.
    vertex.point_size_limits = {static_cast<float>(PA_SU_POINT_MINMAX::MIN_SIZE.in(*radii)) / 8,
                                static_cast<float>(PA_SU_POINT_MINMAX::MAX_SIZE.in(*radii)) / 8};
  }
  return check_position_state(registers, vertex);
}

}  // namespace relane::isa
