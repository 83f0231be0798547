#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

using namespace fields;

constexpr std::string_view kNoUserPlanes = "the clip planes in PA_CL_UCP are not supported";
constexpr std::string_view kNoWindowSpace = "only positions in clip space are supported";
constexpr std::string_view kNoNanRules =
    "a host has its own rules for positions that are not finite";
constexpr std::string_view kNoIndexClamp = "Vulkan does not clamp vertex indices";

constexpr FixedField kFixedForPositions[] = {
    {PA_CL_CLIP_CNTL::UCP_ENA_0, kNoUserPlanes},
    {PA_CL_CLIP_CNTL::UCP_ENA_1, kNoUserPlanes},
    {PA_CL_CLIP_CNTL::UCP_ENA_2, kNoUserPlanes},
    {PA_CL_CLIP_CNTL::UCP_ENA_3, kNoUserPlanes},
    {PA_CL_CLIP_CNTL::UCP_ENA_4, kNoUserPlanes},
    {PA_CL_CLIP_CNTL::UCP_ENA_5, kNoUserPlanes},
    {PA_CL_CLIP_CNTL::CLIP_DISABLE, "drawing without clipping is not supported"},
    {PA_CL_CLIP_CNTL::DX_CLIP_SPACE_DEF, "depth from -w to w is not supported", 1},
    {PA_CL_CLIP_CNTL::ZCLIP_PROG_NEAR_ENA, "a movable near plane is not supported"},
    {PA_CL_VTE_CNTL::VPORT_X_SCALE_ENA, kNoWindowSpace, 1},
    {PA_CL_VTE_CNTL::VPORT_X_OFFSET_ENA, kNoWindowSpace, 1},
    {PA_CL_VTE_CNTL::VPORT_Y_SCALE_ENA, kNoWindowSpace, 1},
    {PA_CL_VTE_CNTL::VPORT_Y_OFFSET_ENA, kNoWindowSpace, 1},
    {PA_CL_VTE_CNTL::VPORT_Z_SCALE_ENA, kNoWindowSpace, 1},
    {PA_CL_VTE_CNTL::VPORT_Z_OFFSET_ENA, kNoWindowSpace, 1},
    {PA_CL_VTE_CNTL::VTX_XY_FMT, kNoWindowSpace},
    {PA_CL_VTE_CNTL::VTX_Z_FMT, kNoWindowSpace},
    {PA_CL_VTE_CNTL::VTX_W0_FMT, kNoWindowSpace, 1},
    {PA_SU_VTX_CNTL::PIX_CENTER, "pixel centres at whole numbers are not supported", 1},
    {VGT_MIN_VTX_INDX::MIN_INDX, kNoIndexClamp},
    {VGT_MAX_VTX_INDX::MAX_INDX, kNoIndexClamp, ~0U},
    {GE_MIN_VTX_INDX::MIN_INDX, kNoIndexClamp},
    {GE_MAX_VTX_INDX::MAX_INDX, kNoIndexClamp, ~0U}};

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

constexpr Field kPositionFormats[] = {
    SPI_SHADER_POS_FORMAT::POS0_EXPORT_FORMAT, SPI_SHADER_POS_FORMAT::POS1_EXPORT_FORMAT,
    SPI_SHADER_POS_FORMAT::POS2_EXPORT_FORMAT, SPI_SHADER_POS_FORMAT::POS3_EXPORT_FORMAT,
    SPI_SHADER_POS_FORMAT::POS4_EXPORT_FORMAT};

Result<void> check_primitives(const GivenRegisters& registers, const VertexState& vertex) {
  const PrimitiveShape shape = rasterised_shape(registers);
  if (shape == PrimitiveShape::Point && !vertex.point_size) {
    return registers.refuse(VGT_PRIMITIVE_TYPE::PRIM_TYPE,
                            "to draw points, the vertex shader must export their size");
  }
  return {};
}

}  // namespace

Result<void> check_position_state(const GivenRegisters& registers, const VertexState& vertex) {
  constexpr u32 kFourComponents = 4;
  if (auto checked = check_fields(registers, kFixedForPositions); !checked) return checked;
  if (registers.get(Register::PaClNaninfCntl) != 0) {
    if (auto checked = check_fields(registers, kFixedForNans); !checked) return checked;
  }
  const u32 formats = registers.get(Register::SpiShaderPosFormat);
  for (const Field& format : kPositionFormats) {
    if (format.in(formats) != 0 && format.in(formats) != kFourComponents) {
      return registers.refuse(format, "only positions of four whole components are supported");
    }
  }
  if (vertex.clip_distances != 0 && registers.get(PA_CL_CLIP_CNTL::UCP_CULL_ONLY_ENA) != 0) {
    return registers.refuse(PA_CL_CLIP_CNTL::UCP_CULL_ONLY_ENA,
                            "clip distances that only cull are not supported");
  }
  return check_primitives(registers, vertex);
}

}  // namespace relane::isa
