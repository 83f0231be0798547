// What becomes of an exported position: how it is clipped, culled and taken to the window.
#include <bit>

#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr std::string_view kNeedsClipDisable = "only positions in clip space can be clipped";
constexpr std::string_view kNoNanRules =
    "a host has its own rules for positions that are not finite";

constexpr FixedField kFixedForClipping[] = {
    {PA_CL_CLIP_CNTL::ZCLIP_PROG_NEAR_ENA, "a movable near plane is not supported"},
    {PA_CL_VTE_CNTL::VPORT_X_SCALE_ENA, kNeedsClipDisable, 1},
    {PA_CL_VTE_CNTL::VPORT_X_OFFSET_ENA, kNeedsClipDisable, 1},
    {PA_CL_VTE_CNTL::VPORT_Y_SCALE_ENA, kNeedsClipDisable, 1},
    {PA_CL_VTE_CNTL::VPORT_Y_OFFSET_ENA, kNeedsClipDisable, 1},
    {PA_CL_VTE_CNTL::VPORT_Z_SCALE_ENA, kNeedsClipDisable, 1},
    {PA_CL_VTE_CNTL::VPORT_Z_OFFSET_ENA, kNeedsClipDisable, 1},
    {PA_CL_VTE_CNTL::VTX_XY_FMT, kNeedsClipDisable},
    {PA_CL_VTE_CNTL::VTX_Z_FMT, kNeedsClipDisable},
    {PA_CL_VTE_CNTL::VTX_W0_FMT, kNeedsClipDisable, 1}};

constexpr FixedField kFixedForNans[] = {{PA_CL_NANINF_CNTL::VTE_XY_INF_DISCARD, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_Z_INF_DISCARD, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_W_INF_DISCARD, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_0XNANINF_IS_0, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_XY_NAN_RETAIN, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_Z_NAN_RETAIN, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_W_NAN_RETAIN, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VTE_W_RECIP_NAN_IS_0, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_XY_NAN_TO_INF, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_XY_INF_RETAIN, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_Z_NAN_TO_INF, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_Z_INF_RETAIN, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_W_NAN_TO_INF, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_W_INF_RETAIN, kNoNanRules},
                                        {PA_CL_NANINF_CNTL::VS_CLIP_DIST_INF_DISCARD, kNoNanRules}};

Result<void> read_window_transform(const GivenRegisters& registers, u32 control,
                                   VertexState& vertex) {
  using namespace PA_CL_VTE_CNTL;
  WindowTransform& transform = vertex.unclipped.emplace();
  for (u32 axis = 0; axis < 3; ++axis) {
    transform.divides[axis] = !(axis < 2 ? VTX_XY_FMT : VTX_Z_FMT).is_set_in(control);
    transform.scales[axis] = test_bit(control, VPORT_X_SCALE_ENA.first + 2 * axis);
    transform.offsets[axis] = test_bit(control, VPORT_X_OFFSET_ENA.first + 2 * axis);
  }
  transform.has_reciprocal_w = !VTX_W0_FMT.is_set_in(control);
  vertex.clip_distances = vertex.cull_distances = 0;
  if (!vertex.viewport) return {};
  return registers.refuse(PA_CL_VS_OUT_CNTL::USE_VTX_VIEWPORT_INDX,
                          "without clipping, only the first viewport is supported");
}

Result<void> read_user_planes(const GivenRegisters& registers, VertexState& vertex) {
  using namespace PA_CL_CLIP_CNTL;
  const auto planes =
      static_cast<u8>(registers.get(Field{kAddress, "UCP_ENA", 0, kUserPlaneCount}));
  const bool only_culls = registers.is_set(UCP_CULL_ONLY_ENA);
  if (vertex.clip_distances != 0 && (planes != 0 || only_culls)) {
    return registers.refuse(PA_CL_VS_OUT_CNTL::CLIP_DIST_ENA,
                            "what PA_CL_CLIP_CNTL's UCP fields do to clip distances is not known");
  }
  if (planes != 0 && rasterised_shape(registers) == PrimitiveShape::Point &&
      registers.is_set(PS_UCP_MODE)) {
    return registers.refuse(PS_UCP_MODE, "Vulkan clips a point by its centre alone");
  }
  (only_culls ? vertex.cull_planes : vertex.clip_planes) = planes;
  return {};
}

Result<void> read_kill_flag(const GivenRegisters& registers, VertexState& vertex) {
  using PA_CL_VS_OUT_CNTL::USE_VTX_KILL_FLAG;
  if (vertex.positions[1] != PositionExport::Misc || !registers.is_set(USE_VTX_KILL_FLAG))
    return {};
  if (vertex.layer || (vertex.viewport && vertex.viewport_above_layer)) {
    return registers.refuse(USE_VTX_KILL_FLAG, "the kill flag's channel holds an index too",
                            ErrorKind::InvalidInput);
  }
  const PrimitiveShape shape = rasterised_shape(registers);
  if (shape == PrimitiveShape::Rectangle)
    return registers.refuse(USE_VTX_KILL_FLAG, "a rectangle's fourth corner has no kill flag");
  const bool any = registers.is_set(PA_CL_CLIP_CNTL::VTX_KILL_OR) && shape != PrimitiveShape::Point;
  if (any && registers.is_set(PA_SU_SC_MODE_CNTL::POLY_MODE)) {
    return registers.refuse(PA_CL_CLIP_CNTL::VTX_KILL_OR,
                            "one vertex can kill only a triangle that is filled");
  }
  vertex.kill = any ? VertexKill::IfAnyFlagged : VertexKill::IfAllFlagged;
  return {};
}

/// Each plane and the kill flag take one of the host's distances.
Result<void> check_distance_count(const GivenRegisters& registers, const VertexState& vertex) {
  constexpr int kMostDistances = 8;
  const int count = std::popcount(u32{vertex.clip_distances} | vertex.cull_distances) +
                    std::popcount(u32{vertex.clip_planes} | vertex.cull_planes) +
                    (vertex.kill != VertexKill::Never ? 1 : 0);
  if (count <= kMostDistances) return {};
  return registers.refuse(PA_CL_VS_OUT_CNTL::CULL_DIST_ENA,
                          "with the planes and the kill flag there are more than 8 distances",
                          ErrorKind::LimitExceeded);
}

}  // namespace

u32 draw_default(const GivenRegisters& registers, Register address) {
  const auto unless_given = [&](u32 value) { return registers.constant(address, value); };
  switch (address) {
    case Register::PaClVportXscale:
    case Register::PaClVportYscale:
    case Register::PaClVportZscale:
    case Register::PaScVportZmax0: return unless_given(std::bit_cast<u32>(1.0F));
    case Register::PaScScreenScissorBr: return unless_given(0x4000'4000);
    case Register::PaSuPointSize: return unless_given(0x0008'0008);
    case Register::PaSuPointMinmax: return unless_given(0xffff'0000);
    case Register::VgtMaxVtxIndx:
    case Register::GeMaxVtxIndx: return unless_given(~0U);
    default: return unless_given(0);
  }
}

Result<void> read_position_state(const GivenRegisters& registers, VertexState& vertex) {
  constexpr u32 kClipSpace = 0x43f;
  if (registers.get(Register::PaClNaninfCntl) != 0) {
    if (auto checked = check_fields(registers, kFixedForNans); !checked) return checked;
  }
  vertex.whole_pixel_centres = registers.get(PA_SU_VTX_CNTL::PIX_CENTER, 1) == 0;
  const u32 transform = registers.get(Register::PaClVteCntl, kClipSpace);
  const bool in_clip_space = bit_field(transform, 0, 11) == kClipSpace;
  if (registers.get(PA_CL_CLIP_CNTL::CLIP_DISABLE, in_clip_space ? 0 : 1) != 0) {
    if (auto read = read_window_transform(registers, transform, vertex); !read) return read;
  } else {
    if (auto checked = check_fields(registers, kFixedForClipping); !checked) return checked;
    if (auto read = read_user_planes(registers, vertex); !read) return read;
    vertex.depth_from_minus_w = registers.get(PA_CL_CLIP_CNTL::DX_CLIP_SPACE_DEF, 1) == 0;
  }
  if (auto read = read_kill_flag(registers, vertex); !read) return read;
  return check_distance_count(registers, vertex);
}

}  // namespace relane::isa
