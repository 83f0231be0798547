#include "isa/launch/stage_registers.hpp"

namespace relane::isa {
namespace {

constexpr std::string_view kNoUserPlanes = "the clip planes in PA_CL_UCP are not supported";
constexpr std::string_view kNoWindowSpace = "only positions in clip space are supported";
constexpr std::string_view kNoNanRules =
    "a host has its own rules for positions that are not finite";
constexpr std::string_view kNoIndexClamp = "Vulkan does not clamp vertex indices";

constexpr FixedField kFixedForPositions[] = {
    {{Register::PaClClipCntl, "UCP_ENA_0", 0}, kNoUserPlanes},
    {{Register::PaClClipCntl, "UCP_ENA_1", 1}, kNoUserPlanes},
    {{Register::PaClClipCntl, "UCP_ENA_2", 2}, kNoUserPlanes},
    {{Register::PaClClipCntl, "UCP_ENA_3", 3}, kNoUserPlanes},
    {{Register::PaClClipCntl, "UCP_ENA_4", 4}, kNoUserPlanes},
    {{Register::PaClClipCntl, "UCP_ENA_5", 5}, kNoUserPlanes},
    {{Register::PaClClipCntl, "CLIP_DISABLE", 16}, "drawing without clipping is not supported"},
    {{Register::PaClClipCntl, "DX_CLIP_SPACE_DEF", 19}, "depth from -w to w is not supported", 1},
    {{Register::PaClClipCntl, "ZCLIP_PROG_NEAR_ENA", 28}, "a movable near plane is not supported"},
    {{Register::PaClVteCntl, "VPORT_X_SCALE_ENA", 0}, kNoWindowSpace, 1},
    {{Register::PaClVteCntl, "VPORT_X_OFFSET_ENA", 1}, kNoWindowSpace, 1},
    {{Register::PaClVteCntl, "VPORT_Y_SCALE_ENA", 2}, kNoWindowSpace, 1},
    {{Register::PaClVteCntl, "VPORT_Y_OFFSET_ENA", 3}, kNoWindowSpace, 1},
    {{Register::PaClVteCntl, "VPORT_Z_SCALE_ENA", 4}, kNoWindowSpace, 1},
    {{Register::PaClVteCntl, "VPORT_Z_OFFSET_ENA", 5}, kNoWindowSpace, 1},
    {{Register::PaClVteCntl, "VTX_XY_FMT", 8}, kNoWindowSpace},
    {{Register::PaClVteCntl, "VTX_Z_FMT", 9}, kNoWindowSpace},
    {{Register::PaClVteCntl, "VTX_W0_FMT", 10}, kNoWindowSpace, 1},
    {{Register::PaSuVtxCntl, "PIX_CENTER", 0},
     "pixel centres at whole numbers are not supported",
     1},
    {{Register::VgtMinVtxIndx, "MIN_INDX", 0, 32}, kNoIndexClamp},
    {{Register::VgtMaxVtxIndx, "MAX_INDX", 0, 32}, kNoIndexClamp, ~0U},
    {{Register::GeMinVtxIndx, "MIN_INDX", 0, 32}, kNoIndexClamp},
    {{Register::GeMaxVtxIndx, "MAX_INDX", 0, 32}, kNoIndexClamp, ~0U}};

constexpr FixedField kFixedForNans[] = {
    {{Register::PaClNaninfCntl, "VTE_XY_INF_DISCARD", 0}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_Z_INF_DISCARD", 1}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_W_INF_DISCARD", 2}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_0XNANINF_IS_0", 3}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_XY_NAN_RETAIN", 4}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_Z_NAN_RETAIN", 5}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_W_NAN_RETAIN", 6}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VTE_W_RECIP_NAN_IS_0", 7}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_XY_NAN_TO_INF", 8}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_XY_INF_RETAIN", 9}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_Z_NAN_TO_INF", 10}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_Z_INF_RETAIN", 11}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_W_NAN_TO_INF", 12}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_W_INF_RETAIN", 13}, kNoNanRules},
    {{Register::PaClNaninfCntl, "VS_CLIP_DIST_INF_DISCARD", 14}, kNoNanRules}};

constexpr Field kPositionFormats[] = {{Register::SpiShaderPosFormat, "POS0_EXPORT_FORMAT", 0, 4},
                                      {Register::SpiShaderPosFormat, "POS1_EXPORT_FORMAT", 4, 4},
                                      {Register::SpiShaderPosFormat, "POS2_EXPORT_FORMAT", 8, 4},
                                      {Register::SpiShaderPosFormat, "POS3_EXPORT_FORMAT", 12, 4},
                                      {Register::SpiShaderPosFormat, "POS4_EXPORT_FORMAT", 16, 4}};

Result<void> check_primitives(const GivenRegisters& registers, const VertexState& vertex) {
  constexpr Field kGenerated{Register::VgtGsOutPrimType, "OUTPRIM_TYPE", 0, 6};
  constexpr u32 kGeneratedTriangles = 2;
  constexpr std::string_view kNoOtherShapes =
      "Vulkan has no rectangle lists, quads, polygons or line loops";
  if (vertex.ngg && registers.get(kGenerated) > kGeneratedTriangles) {
    return registers.refuse(kGenerated, kNoOtherShapes);
  }
  const PrimitiveShape shape = primitive_shape(registers.get(kPrimitiveType));
  if (shape == PrimitiveShape::Other) return registers.refuse(kPrimitiveType, kNoOtherShapes);
  if (shape == PrimitiveShape::Point && !vertex.point_size) {
    return registers.refuse(kPrimitiveType,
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
  constexpr Field kCullOnly{Register::PaClClipCntl, "UCP_CULL_ONLY_ENA", 17};
  if (vertex.clip_distances != 0 && registers.get(kCullOnly) != 0) {
    return registers.refuse(kCullOnly, "clip distances that only cull are not supported");
  }
  return check_primitives(registers, vertex);
}

}  // namespace relane::isa
