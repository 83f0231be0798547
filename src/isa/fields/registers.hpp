// The fields of the pipeline registers, by AMD's names. Each row gives the first bit, the width
// and, unless all have it, the generations that have the field.
#pragma once

#include <string_view>

#include "isa/traits.hpp"

namespace relane::isa {

constexpr Register register_after(Register first, u32 count) {
  return Register{static_cast<u32>(first) + count};
}

struct Field {
  Register address;
  std::string_view name;
  u8 first = 0;
  u8 width = 1;
  Generation since = Generation::Gfx7;

  constexpr bool exists_on(Arch arch) const { return traits_of(arch).generation >= since; }
  constexpr u32 in(u32 word) const { return bit_field(word, first, width); }
  constexpr bool is_set_in(u32 word) const { return in(word) != 0; }
  constexpr u32 mask() const { return low_mask(width) << first; }
  constexpr u32 placed(u32 value) const { return value << first & mask(); }
  /// The same field of another register of its family.
  constexpr Field of(Register member) const { return {member, name, first, width, since}; }
};

namespace fields {

inline constexpr Generation kSinceGfx10 = Generation::Gfx10;

// NOLINTBEGIN(*-naming)
#define RELANE_FIELD(name, ...) \
  inline constexpr Field name { kAddress, #name, __VA_ARGS__ }

namespace COMPUTE_DISPATCH_INITIATOR {
inline constexpr Register kAddress = Register::ComputeDispatchInitiator;
RELANE_FIELD(PARTIAL_TG_EN, 1, 1);
RELANE_FIELD(FORCE_START_AT_000, 2, 1);
RELANE_FIELD(ORDERED_APPEND_ENBL, 3, 1);
RELANE_FIELD(USE_THREAD_DIMENSIONS, 5, 1);
RELANE_FIELD(CS_W32_EN, 15, 1, kSinceGfx10);
}  // namespace COMPUTE_DISPATCH_INITIATOR

namespace COMPUTE_START_X {
inline constexpr Register kAddress = Register::ComputeStartX;
RELANE_FIELD(START, 0, 32);
}  // namespace COMPUTE_START_X

namespace COMPUTE_START_Y {
inline constexpr Register kAddress = Register::ComputeStartY;
RELANE_FIELD(START, 0, 32);
}  // namespace COMPUTE_START_Y

namespace COMPUTE_START_Z {
inline constexpr Register kAddress = Register::ComputeStartZ;
RELANE_FIELD(START, 0, 32);
}  // namespace COMPUTE_START_Z

/// Y and Z follow.
namespace COMPUTE_NUM_THREAD_X {
inline constexpr Register kAddress = Register::ComputeNumThreadX;
RELANE_FIELD(NUM_THREAD_FULL, 0, 16);
RELANE_FIELD(NUM_THREAD_PARTIAL, 16, 16);
}  // namespace COMPUTE_NUM_THREAD_X

/// Every stage's RSRC1 has its first four fields here.
namespace COMPUTE_PGM_RSRC1 {
inline constexpr Register kAddress = Register::ComputePgmRsrc1;
RELANE_FIELD(VGPRS, 0, 6);
RELANE_FIELD(FLOAT_MODE, 12, 8);
RELANE_FIELD(DX10_CLAMP, 21, 1);
RELANE_FIELD(IEEE_MODE, 23, 1);
RELANE_FIELD(FP16_OVFL, 26, 1, kSinceGfx10);
}  // namespace COMPUTE_PGM_RSRC1

/// Every stage's RSRC2 has its first three fields here.
namespace COMPUTE_PGM_RSRC2 {
inline constexpr Register kAddress = Register::ComputePgmRsrc2;
RELANE_FIELD(SCRATCH_EN, 0, 1);
RELANE_FIELD(USER_SGPR, 1, 5);
RELANE_FIELD(TRAP_PRESENT, 6, 1);
RELANE_FIELD(TGID_X_EN, 7, 1);
RELANE_FIELD(TGID_Y_EN, 8, 1);
RELANE_FIELD(TGID_Z_EN, 9, 1);
RELANE_FIELD(TG_SIZE_EN, 10, 1);
RELANE_FIELD(TIDIG_COMP_CNT, 11, 2);
RELANE_FIELD(EXCP_EN_MSB, 13, 2);
RELANE_FIELD(LDS_SIZE, 15, 9);
RELANE_FIELD(EXCP_EN, 24, 7);
}  // namespace COMPUTE_PGM_RSRC2

namespace COMPUTE_TMPRING_SIZE {
inline constexpr Register kAddress = Register::ComputeTmpringSize;
RELANE_FIELD(WAVESIZE, 12, 13);
}  // namespace COMPUTE_TMPRING_SIZE

namespace COMPUTE_PGM_RSRC3 {
inline constexpr Register kAddress = Register::ComputePgmRsrc3;
RELANE_FIELD(SHARED_VGPR_CNT, 0, 4, kSinceGfx10);
}  // namespace COMPUTE_PGM_RSRC3

namespace SPI_TMPRING_SIZE {
inline constexpr Register kAddress = Register::SpiTmpringSize;
RELANE_FIELD(WAVESIZE, 12, 13);
}  // namespace SPI_TMPRING_SIZE

namespace PA_CL_CLIP_CNTL {
inline constexpr Register kAddress = Register::PaClClipCntl;
RELANE_FIELD(UCP_ENA_0, 0, 1);
RELANE_FIELD(UCP_ENA_1, 1, 1);
RELANE_FIELD(UCP_ENA_2, 2, 1);
RELANE_FIELD(UCP_ENA_3, 3, 1);
RELANE_FIELD(UCP_ENA_4, 4, 1);
RELANE_FIELD(UCP_ENA_5, 5, 1);
RELANE_FIELD(PS_UCP_MODE, 14, 2);
RELANE_FIELD(CLIP_DISABLE, 16, 1);
RELANE_FIELD(UCP_CULL_ONLY_ENA, 17, 1);
RELANE_FIELD(DX_CLIP_SPACE_DEF, 19, 1);
RELANE_FIELD(VTX_KILL_OR, 21, 1);
RELANE_FIELD(DX_RASTERIZATION_KILL, 22, 1);
RELANE_FIELD(DX_LINEAR_ATTR_CLIP_ENA, 24, 1);
RELANE_FIELD(ZCLIP_NEAR_DISABLE, 26, 1);
RELANE_FIELD(ZCLIP_FAR_DISABLE, 27, 1);
RELANE_FIELD(ZCLIP_PROG_NEAR_ENA, 28, 1);
}  // namespace PA_CL_CLIP_CNTL

namespace PA_SU_SC_MODE_CNTL {
inline constexpr Register kAddress = Register::PaSuScModeCntl;
RELANE_FIELD(CULL_FRONT_AND_BACK, 0, 2);
RELANE_FIELD(FACE, 2, 1);
RELANE_FIELD(POLY_MODE, 3, 2);
RELANE_FIELD(POLYMODE_FRONT_PTYPE, 5, 3);
RELANE_FIELD(POLYMODE_BACK_PTYPE, 8, 3);
RELANE_FIELD(POLY_OFFSET_FRONT_ENABLE, 11, 1);
RELANE_FIELD(POLY_OFFSET_BACK_ENABLE, 12, 1);
RELANE_FIELD(POLY_OFFSET_PARA_ENABLE, 13, 1);
RELANE_FIELD(PROVOKING_VTX_LAST, 19, 1);
RELANE_FIELD(PERSP_CORR_DIS, 20, 1);
}  // namespace PA_SU_SC_MODE_CNTL

namespace VGT_PRIMITIVE_TYPE {
inline constexpr Register kAddress = Register::VgtPrimitiveType;
RELANE_FIELD(PRIM_TYPE, 0, 6);
}  // namespace VGT_PRIMITIVE_TYPE

namespace SPI_SHADER_PGM_RSRC1_VS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc1Vs;
RELANE_FIELD(VGPR_COMP_CNT, 24, 2);
RELANE_FIELD(FP16_OVFL, 31, 1, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC1_VS

namespace SPI_SHADER_PGM_RSRC2_VS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc2Vs;
RELANE_FIELD(OC_LDS_EN, 7, 1);
RELANE_FIELD(SO_BASE0_EN, 8, 1);
RELANE_FIELD(SO_BASE1_EN, 9, 1);
RELANE_FIELD(SO_BASE2_EN, 10, 1);
RELANE_FIELD(SO_BASE3_EN, 11, 1);
RELANE_FIELD(SO_EN, 12, 1);
RELANE_FIELD(EXCP_EN, 13, 9);
RELANE_FIELD(PC_BASE_EN, 22, 1);
RELANE_FIELD(DISPATCH_DRAW_EN, 24, 1);
RELANE_FIELD(USER_SGPR_MSB, 27, 1, kSinceGfx10);
RELANE_FIELD(SHARED_VGPR_CNT, 28, 4, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC2_VS

namespace SPI_SHADER_PGM_RSRC1_GS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc1Gs;
RELANE_FIELD(FP16_OVFL, 31, 1, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC1_GS

namespace SPI_SHADER_PGM_RSRC2_GS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc2Gs;
RELANE_FIELD(EXCP_EN, 7, 9);
RELANE_FIELD(ES_VGPR_COMP_CNT, 16, 2, kSinceGfx10);
RELANE_FIELD(LDS_SIZE, 19, 8, kSinceGfx10);
RELANE_FIELD(USER_SGPR_MSB, 27, 1, kSinceGfx10);
RELANE_FIELD(SHARED_VGPR_CNT, 28, 4, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC2_GS

namespace VGT_MAX_VTX_INDX {
inline constexpr Register kAddress = Register::VgtMaxVtxIndx;
RELANE_FIELD(MAX_INDX, 0, 32);
}  // namespace VGT_MAX_VTX_INDX

namespace VGT_MIN_VTX_INDX {
inline constexpr Register kAddress = Register::VgtMinVtxIndx;
RELANE_FIELD(MIN_INDX, 0, 32);
}  // namespace VGT_MIN_VTX_INDX

namespace SPI_VS_OUT_CONFIG {
inline constexpr Register kAddress = Register::SpiVsOutConfig;
RELANE_FIELD(PRIM_EXPORT_COUNT, 8, 5, kSinceGfx10);
}  // namespace SPI_VS_OUT_CONFIG

namespace SPI_SHADER_POS_FORMAT {
inline constexpr Register kAddress = Register::SpiShaderPosFormat;
RELANE_FIELD(POS0_EXPORT_FORMAT, 0, 4);
RELANE_FIELD(POS1_EXPORT_FORMAT, 4, 4);
RELANE_FIELD(POS2_EXPORT_FORMAT, 8, 4);
RELANE_FIELD(POS3_EXPORT_FORMAT, 12, 4);
}  // namespace SPI_SHADER_POS_FORMAT

namespace PA_CL_VTE_CNTL {
inline constexpr Register kAddress = Register::PaClVteCntl;
RELANE_FIELD(VPORT_X_SCALE_ENA, 0, 1);
RELANE_FIELD(VPORT_X_OFFSET_ENA, 1, 1);
RELANE_FIELD(VPORT_Y_SCALE_ENA, 2, 1);
RELANE_FIELD(VPORT_Y_OFFSET_ENA, 3, 1);
RELANE_FIELD(VPORT_Z_SCALE_ENA, 4, 1);
RELANE_FIELD(VPORT_Z_OFFSET_ENA, 5, 1);
RELANE_FIELD(VTX_XY_FMT, 8, 1);
RELANE_FIELD(VTX_Z_FMT, 9, 1);
RELANE_FIELD(VTX_W0_FMT, 10, 1);
}  // namespace PA_CL_VTE_CNTL

/// The first two have a bit for each distance.
namespace PA_CL_VS_OUT_CNTL {
inline constexpr Register kAddress = Register::PaClVsOutCntl;
RELANE_FIELD(CLIP_DIST_ENA, 0, 8);
RELANE_FIELD(CULL_DIST_ENA, 8, 8);
RELANE_FIELD(USE_VTX_POINT_SIZE, 16, 1);
RELANE_FIELD(USE_VTX_EDGE_FLAG, 17, 1);
RELANE_FIELD(USE_VTX_RENDER_TARGET_INDX, 18, 1);
RELANE_FIELD(USE_VTX_VIEWPORT_INDX, 19, 1);
RELANE_FIELD(USE_VTX_KILL_FLAG, 20, 1);
RELANE_FIELD(VS_OUT_MISC_VEC_ENA, 21, 1);
RELANE_FIELD(VS_OUT_CCDIST0_VEC_ENA, 22, 1);
RELANE_FIELD(VS_OUT_CCDIST1_VEC_ENA, 23, 1);
RELANE_FIELD(USE_VTX_GS_CUT_FLAG, 25, 1);
RELANE_FIELD(USE_VTX_SHD_OBJPRIM_ID, 26, 1, kSinceGfx10);
RELANE_FIELD(USE_VTX_LINE_WIDTH, 27, 1, kSinceGfx10);
RELANE_FIELD(USE_VTX_VRS_RATE, 28, 1, kSinceGfx10);
}  // namespace PA_CL_VS_OUT_CNTL

namespace PA_CL_NANINF_CNTL {
inline constexpr Register kAddress = Register::PaClNaninfCntl;
RELANE_FIELD(VTE_XY_INF_DISCARD, 0, 1);
RELANE_FIELD(VTE_Z_INF_DISCARD, 1, 1);
RELANE_FIELD(VTE_W_INF_DISCARD, 2, 1);
RELANE_FIELD(VTE_0XNANINF_IS_0, 3, 1);
RELANE_FIELD(VTE_XY_NAN_RETAIN, 4, 1);
RELANE_FIELD(VTE_Z_NAN_RETAIN, 5, 1);
RELANE_FIELD(VTE_W_NAN_RETAIN, 6, 1);
RELANE_FIELD(VTE_W_RECIP_NAN_IS_0, 7, 1);
RELANE_FIELD(VS_XY_NAN_TO_INF, 8, 1);
RELANE_FIELD(VS_XY_INF_RETAIN, 9, 1);
RELANE_FIELD(VS_Z_NAN_TO_INF, 10, 1);
RELANE_FIELD(VS_Z_INF_RETAIN, 11, 1);
RELANE_FIELD(VS_W_NAN_TO_INF, 12, 1);
RELANE_FIELD(VS_W_INF_RETAIN, 13, 1);
RELANE_FIELD(VS_CLIP_DIST_INF_DISCARD, 14, 1);
}  // namespace PA_CL_NANINF_CNTL

namespace PA_SC_SCREEN_SCISSOR_BR {
inline constexpr Register kAddress = Register::PaScScreenScissorBr;
RELANE_FIELD(BR_X, 0, 16);
RELANE_FIELD(BR_Y, 16, 16);
}  // namespace PA_SC_SCREEN_SCISSOR_BR

/// These and the limits are diameters, in eighths of a pixel.
namespace PA_SU_POINT_SIZE {
inline constexpr Register kAddress = Register::PaSuPointSize;
RELANE_FIELD(HEIGHT, 0, 16);
RELANE_FIELD(WIDTH, 16, 16);
}  // namespace PA_SU_POINT_SIZE

namespace PA_SU_POINT_MINMAX {
inline constexpr Register kAddress = Register::PaSuPointMinmax;
RELANE_FIELD(MIN_SIZE, 0, 16);
RELANE_FIELD(MAX_SIZE, 16, 16);
}  // namespace PA_SU_POINT_MINMAX

namespace VGT_GS_OUT_PRIM_TYPE {
inline constexpr Register kAddress = Register::VgtGsOutPrimType;
RELANE_FIELD(OUTPRIM_TYPE, 0, 6);
RELANE_FIELD(OUTPRIM_TYPE_1, 8, 6);
RELANE_FIELD(OUTPRIM_TYPE_2, 16, 6);
RELANE_FIELD(OUTPRIM_TYPE_3, 22, 6);
RELANE_FIELD(UNIQUE_TYPE_PER_STREAM, 31, 1);
}  // namespace VGT_GS_OUT_PRIM_TYPE

namespace VGT_PRIMITIVEID_EN {
inline constexpr Register kAddress = Register::VgtPrimitiveidEn;
RELANE_FIELD(PRIMITIVEID_EN, 0, 1);
}  // namespace VGT_PRIMITIVEID_EN

namespace VGT_DRAW_PAYLOAD_CNTL {
inline constexpr Register kAddress = Register::VgtDrawPayloadCntl;
RELANE_FIELD(EN_PRIM_PAYLOAD, 3, 1, kSinceGfx10);
}  // namespace VGT_DRAW_PAYLOAD_CNTL

namespace VGT_ESGS_RING_ITEMSIZE {
inline constexpr Register kAddress = Register::VgtEsgsRingItemsize;
RELANE_FIELD(ITEMSIZE, 0, 15);
}  // namespace VGT_ESGS_RING_ITEMSIZE

namespace VGT_VTX_CNT_EN {
inline constexpr Register kAddress = Register::VgtVtxCntEn;
RELANE_FIELD(VTX_CNT_EN, 0, 1);
}  // namespace VGT_VTX_CNT_EN

namespace VGT_SHADER_STAGES_EN {
inline constexpr Register kAddress = Register::VgtShaderStagesEn;
RELANE_FIELD(LS_EN, 0, 2);
RELANE_FIELD(HS_EN, 2, 1);
RELANE_FIELD(ES_EN, 3, 2);
RELANE_FIELD(GS_EN, 5, 1);
RELANE_FIELD(VS_EN, 6, 2);
RELANE_FIELD(DYNAMIC_HS, 8, 1);
RELANE_FIELD(DISPATCH_DRAW_EN, 9, 1);
RELANE_FIELD(VS_WAVE_ID_EN, 12, 1);
RELANE_FIELD(PRIMGEN_EN, 13, 1, kSinceGfx10);
RELANE_FIELD(GS_FAST_LAUNCH, 19, 2, kSinceGfx10);
RELANE_FIELD(HS_W32_EN, 21, 1, kSinceGfx10);
RELANE_FIELD(GS_W32_EN, 22, 1, kSinceGfx10);
RELANE_FIELD(VS_W32_EN, 23, 1, kSinceGfx10);
RELANE_FIELD(NGG_WAVE_ID_EN, 24, 1, kSinceGfx10);
RELANE_FIELD(PRIMGEN_PASSTHRU_EN, 25, 1, kSinceGfx10);
}  // namespace VGT_SHADER_STAGES_EN

namespace PA_SU_VTX_CNTL {
inline constexpr Register kAddress = Register::PaSuVtxCntl;
RELANE_FIELD(PIX_CENTER, 0, 1);
}  // namespace PA_SU_VTX_CNTL

namespace GE_MIN_VTX_INDX {
inline constexpr Register kAddress = Register::GeMinVtxIndx;
RELANE_FIELD(MIN_INDX, 0, 32);
}  // namespace GE_MIN_VTX_INDX

namespace GE_MAX_VTX_INDX {
inline constexpr Register kAddress = Register::GeMaxVtxIndx;
RELANE_FIELD(MAX_INDX, 0, 32);
}  // namespace GE_MAX_VTX_INDX

namespace GE_STEREO_CNTL {
inline constexpr Register kAddress = Register::GeStereoCntl;
RELANE_FIELD(EN_STEREO, 8, 1, kSinceGfx10);
}  // namespace GE_STEREO_CNTL

namespace GE_USER_VGPR_EN {
inline constexpr Register kAddress = Register::GeUserVgprEn;
RELANE_FIELD(EN_USER_VGPR1, 0, 1, kSinceGfx10);
RELANE_FIELD(EN_USER_VGPR2, 1, 1, kSinceGfx10);
RELANE_FIELD(EN_USER_VGPR3, 2, 1, kSinceGfx10);
}  // namespace GE_USER_VGPR_EN

namespace SPI_SHADER_PGM_RSRC1_ES {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc1Es;
RELANE_FIELD(VGPR_COMP_CNT, 24, 2);
}  // namespace SPI_SHADER_PGM_RSRC1_ES

namespace SPI_SHADER_PGM_RSRC2_ES {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc2Es;
RELANE_FIELD(OC_LDS_EN, 7, 1);
RELANE_FIELD(EXCP_EN, 8, 9);
RELANE_FIELD(LDS_SIZE, 20, 9);
}  // namespace SPI_SHADER_PGM_RSRC2_ES

namespace SPI_SHADER_PGM_RSRC1_HS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc1Hs;
RELANE_FIELD(LS_VGPR_COMP_CNT, 28, 2, kSinceGfx10);
RELANE_FIELD(FP16_OVFL, 30, 1, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC1_HS

namespace SPI_SHADER_PGM_RSRC2_HS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc2Hs;
RELANE_FIELD(OC_LDS_EN, 7, 1);
RELANE_FIELD(TG_SIZE_EN, 8, 1);
RELANE_FIELD(EXCP_EN, 9, 9);
RELANE_FIELD(LDS_SIZE, 18, 9, kSinceGfx10);
RELANE_FIELD(USER_SGPR_MSB, 27, 1, kSinceGfx10);
RELANE_FIELD(SHARED_VGPR_CNT, 28, 4, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC2_HS

namespace SPI_SHADER_PGM_RSRC1_LS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc1Ls;
RELANE_FIELD(VGPR_COMP_CNT, 24, 2);
}  // namespace SPI_SHADER_PGM_RSRC1_LS

namespace SPI_SHADER_PGM_RSRC2_LS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc2Ls;
RELANE_FIELD(LDS_SIZE, 7, 9);
RELANE_FIELD(EXCP_EN, 16, 9);
}  // namespace SPI_SHADER_PGM_RSRC2_LS

namespace GE_MAX_OUTPUT_PER_SUBGROUP {
inline constexpr Register kAddress = Register::GeMaxOutputPerSubgroup;
RELANE_FIELD(MAX_VERTS_PER_SUBGROUP, 0, 11, kSinceGfx10);
}  // namespace GE_MAX_OUTPUT_PER_SUBGROUP

namespace VGT_GS_MODE {
inline constexpr Register kAddress = Register::VgtGsMode;
RELANE_FIELD(MODE, 0, 3);
RELANE_FIELD(ONCHIP, 21, 2);
}  // namespace VGT_GS_MODE

namespace VGT_GS_ONCHIP_CNTL {
inline constexpr Register kAddress = Register::VgtGsOnchipCntl;
RELANE_FIELD(ES_VERTS_PER_SUBGRP, 0, 11);
RELANE_FIELD(GS_PRIMS_PER_SUBGRP, 11, 11);
RELANE_FIELD(GS_INST_PRIMS_IN_SUBGRP, 22, 10, kSinceGfx10);
}  // namespace VGT_GS_ONCHIP_CNTL

namespace VGT_GSVS_RING_OFFSET_1 {
inline constexpr Register kAddress = Register::VgtGsvsRingOffset1;
RELANE_FIELD(OFFSET, 0, 15);
}  // namespace VGT_GSVS_RING_OFFSET_1

namespace VGT_MULTI_PRIM_IB_RESET_EN {
inline constexpr Register kAddress = Register::VgtMultiPrimIbResetEn;
RELANE_FIELD(RESET_EN, 0, 1);
}  // namespace VGT_MULTI_PRIM_IB_RESET_EN

namespace GE_MULTI_PRIM_IB_RESET_EN {
inline constexpr Register kAddress = Register::GeMultiPrimIbResetEn;
RELANE_FIELD(RESET_EN, 0, 1);
RELANE_FIELD(MATCH_ALL_BITS, 1, 1);
}  // namespace GE_MULTI_PRIM_IB_RESET_EN

namespace VGT_GSVS_RING_ITEMSIZE {
inline constexpr Register kAddress = Register::VgtGsvsRingItemsize;
RELANE_FIELD(ITEMSIZE, 0, 15);
}  // namespace VGT_GSVS_RING_ITEMSIZE

namespace VGT_STRMOUT_VTX_STRIDE {
inline constexpr Register kAddress = Register::VgtStrmoutVtxStride0;
RELANE_FIELD(STRIDE, 0, 10);
}  // namespace VGT_STRMOUT_VTX_STRIDE

namespace VGT_GS_MAX_VERT_OUT {
inline constexpr Register kAddress = Register::VgtGsMaxVertOut;
RELANE_FIELD(MAX_VERT_OUT, 0, 11);
}  // namespace VGT_GS_MAX_VERT_OUT

namespace GE_NGG_SUBGRP_CNTL {
inline constexpr Register kAddress = Register::GeNggSubgrpCntl;
RELANE_FIELD(PRIM_AMP_FACTOR, 0, 9, kSinceGfx10);
}  // namespace GE_NGG_SUBGRP_CNTL

namespace VGT_LS_HS_CONFIG {
inline constexpr Register kAddress = Register::VgtLsHsConfig;
RELANE_FIELD(NUM_PATCHES, 0, 8);
RELANE_FIELD(HS_NUM_INPUT_CP, 8, 6);
RELANE_FIELD(HS_NUM_OUTPUT_CP, 14, 6);
}  // namespace VGT_LS_HS_CONFIG

namespace VGT_TF_PARAM {
inline constexpr Register kAddress = Register::VgtTfParam;
RELANE_FIELD(TYPE, 0, 2);
RELANE_FIELD(PARTITIONING, 2, 3);
RELANE_FIELD(TOPOLOGY, 5, 3);
}  // namespace VGT_TF_PARAM

namespace VGT_GS_INSTANCE_CNT {
inline constexpr Register kAddress = Register::VgtGsInstanceCnt;
RELANE_FIELD(ENABLE, 0, 1);
RELANE_FIELD(CNT, 2, 7);
RELANE_FIELD(EN_MAX_VERT_OUT_PER_GS_INSTANCE, 31, 1, kSinceGfx10);
}  // namespace VGT_GS_INSTANCE_CNT

namespace VGT_STRMOUT_CONFIG {
inline constexpr Register kAddress = Register::VgtStrmoutConfig;
RELANE_FIELD(STREAMOUT_EN, 0, 4);
RELANE_FIELD(RAST_STREAM, 4, 3);
RELANE_FIELD(RAST_STREAM_MASK, 8, 4);
RELANE_FIELD(USE_RAST_STREAM_MASK, 31, 1);
}  // namespace VGT_STRMOUT_CONFIG

namespace SPI_SHADER_PGM_RSRC1_PS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc1Ps;
RELANE_FIELD(LOAD_PROVOKING_VTX, 27, 1, kSinceGfx10);
RELANE_FIELD(FP16_OVFL, 29, 1, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC1_PS

namespace SPI_SHADER_PGM_RSRC2_PS {
inline constexpr Register kAddress = Register::SpiShaderPgmRsrc2Ps;
RELANE_FIELD(WAVE_CNT_EN, 7, 1);
RELANE_FIELD(EXTRA_LDS_SIZE, 8, 8);
RELANE_FIELD(EXCP_EN, 16, 9);
RELANE_FIELD(LOAD_COLLISION_WAVEID, 25, 1, kSinceGfx10);
RELANE_FIELD(LOAD_INTRAWAVE_COLLISION, 26, 1, kSinceGfx10);
RELANE_FIELD(USER_SGPR_MSB, 27, 1, kSinceGfx10);
RELANE_FIELD(SHARED_VGPR_CNT, 28, 4, kSinceGfx10);
}  // namespace SPI_SHADER_PGM_RSRC2_PS

/// One for each attribute.
namespace SPI_PS_INPUT_CNTL {
inline constexpr Register kAddress = Register::SpiPsInputCntl0;
RELANE_FIELD(OFFSET, 0, 6);
RELANE_FIELD(DEFAULT_VAL, 8, 2);
RELANE_FIELD(FLAT_SHADE, 10, 1);
RELANE_FIELD(CYL_WRAP, 13, 4);
RELANE_FIELD(PT_SPRITE_TEX, 17, 1);
RELANE_FIELD(DUP, 18, 1);
RELANE_FIELD(FP16_INTERP_MODE, 19, 1, kSinceGfx10);
RELANE_FIELD(USE_DEFAULT_ATTR1, 20, 1, kSinceGfx10);
RELANE_FIELD(DEFAULT_VAL_ATTR1, 21, 2, kSinceGfx10);
RELANE_FIELD(PT_SPRITE_TEX_ATTR1, 23, 1, kSinceGfx10);
}  // namespace SPI_PS_INPUT_CNTL

/// SPI_PS_INPUT_ADDR has the same bits.
namespace SPI_PS_INPUT_ENA {
inline constexpr Register kAddress = Register::SpiPsInputEna;
RELANE_FIELD(PERSP_SAMPLE_ENA, 0, 1);
RELANE_FIELD(PERSP_CENTER_ENA, 1, 1);
RELANE_FIELD(PERSP_CENTROID_ENA, 2, 1);
RELANE_FIELD(PERSP_PULL_MODEL_ENA, 3, 1);
RELANE_FIELD(LINEAR_SAMPLE_ENA, 4, 1);
RELANE_FIELD(LINEAR_CENTER_ENA, 5, 1);
RELANE_FIELD(LINEAR_CENTROID_ENA, 6, 1);
RELANE_FIELD(LINE_STIPPLE_TEX_ENA, 7, 1);
RELANE_FIELD(POS_X_FLOAT_ENA, 8, 1);
RELANE_FIELD(POS_Y_FLOAT_ENA, 9, 1);
RELANE_FIELD(POS_Z_FLOAT_ENA, 10, 1);
RELANE_FIELD(POS_W_FLOAT_ENA, 11, 1);
RELANE_FIELD(FRONT_FACE_ENA, 12, 1);
RELANE_FIELD(ANCILLARY_ENA, 13, 1);
RELANE_FIELD(SAMPLE_COVERAGE_ENA, 14, 1);
RELANE_FIELD(POS_FIXED_PT_ENA, 15, 1);
}  // namespace SPI_PS_INPUT_ENA

namespace SPI_INTERP_CONTROL_0 {
inline constexpr Register kAddress = Register::SpiInterpControl0;
RELANE_FIELD(FLAT_SHADE_ENA, 0, 1);
RELANE_FIELD(PNT_SPRITE_ENA, 1, 1);
RELANE_FIELD(PNT_SPRITE_OVRD_X, 2, 3);
RELANE_FIELD(PNT_SPRITE_OVRD_Y, 5, 3);
RELANE_FIELD(PNT_SPRITE_OVRD_Z, 8, 3);
RELANE_FIELD(PNT_SPRITE_OVRD_W, 11, 3);
RELANE_FIELD(PNT_SPRITE_TOP_1, 14, 1);
}  // namespace SPI_INTERP_CONTROL_0

namespace SPI_PS_IN_CONTROL {
inline constexpr Register kAddress = Register::SpiPsInControl;
RELANE_FIELD(NUM_INTERP, 0, 6);
RELANE_FIELD(PARAM_GEN, 6, 1);
RELANE_FIELD(NUM_PRIM_INTERP, 9, 5, kSinceGfx10);
RELANE_FIELD(PS_W32_EN, 15, 1, kSinceGfx10);
}  // namespace SPI_PS_IN_CONTROL

namespace SPI_BARYC_CNTL {
inline constexpr Register kAddress = Register::SpiBarycCntl;
RELANE_FIELD(PERSP_CENTER_CNTL, 0, 1);
RELANE_FIELD(PERSP_CENTROID_CNTL, 4, 1);
RELANE_FIELD(LINEAR_CENTER_CNTL, 8, 1);
RELANE_FIELD(LINEAR_CENTROID_CNTL, 12, 1);
RELANE_FIELD(POS_FLOAT_LOCATION, 16, 2);
RELANE_FIELD(POS_FLOAT_ULC, 20, 1);
RELANE_FIELD(FRONT_FACE_ALL_BITS, 24, 1);
}  // namespace SPI_BARYC_CNTL

namespace SPI_SHADER_Z_FORMAT {
inline constexpr Register kAddress = Register::SpiShaderZFormat;
RELANE_FIELD(Z_EXPORT_FORMAT, 0, 4);
}  // namespace SPI_SHADER_Z_FORMAT

/// One for each target.
namespace CB_BLEND_CONTROL {
inline constexpr Register kAddress = Register::CbBlend0Control;
RELANE_FIELD(COLOR_SRCBLEND, 0, 5);
RELANE_FIELD(COLOR_COMB_FCN, 5, 3);
RELANE_FIELD(COLOR_DESTBLEND, 8, 5);
RELANE_FIELD(ALPHA_SRCBLEND, 16, 5);
RELANE_FIELD(ALPHA_COMB_FCN, 21, 3);
RELANE_FIELD(ALPHA_DESTBLEND, 24, 5);
RELANE_FIELD(SEPARATE_ALPHA_BLEND, 29, 1);
RELANE_FIELD(ENABLE, 30, 1);
}  // namespace CB_BLEND_CONTROL

namespace DB_EQAA {
inline constexpr Register kAddress = Register::DbEqaa;
RELANE_FIELD(PS_ITER_SAMPLES, 4, 3);
RELANE_FIELD(OVERRASTERIZATION_AMOUNT, 24, 3);
}  // namespace DB_EQAA

namespace DB_DEPTH_CONTROL {
inline constexpr Register kAddress = Register::DbDepthControl;
RELANE_FIELD(STENCIL_ENABLE, 0, 1);
RELANE_FIELD(Z_ENABLE, 1, 1);
RELANE_FIELD(Z_WRITE_ENABLE, 2, 1);
RELANE_FIELD(ZFUNC, 4, 3);
RELANE_FIELD(BACKFACE_ENABLE, 7, 1);
RELANE_FIELD(STENCILFUNC, 8, 3);
RELANE_FIELD(STENCILFUNC_BF, 20, 3);
}  // namespace DB_DEPTH_CONTROL

namespace DB_SHADER_CONTROL {
inline constexpr Register kAddress = Register::DbShaderControl;
RELANE_FIELD(Z_EXPORT_ENABLE, 0, 1);
RELANE_FIELD(STENCIL_TEST_VAL_EXPORT_ENABLE, 1, 1);
RELANE_FIELD(STENCIL_OP_VAL_EXPORT_ENABLE, 2, 1);
RELANE_FIELD(Z_ORDER, 4, 2);
RELANE_FIELD(KILL_ENABLE, 6, 1);
RELANE_FIELD(COVERAGE_TO_MASK_ENABLE, 7, 1);
RELANE_FIELD(MASK_EXPORT_ENABLE, 8, 1);
RELANE_FIELD(ALPHA_TO_MASK_DISABLE, 11, 1);
RELANE_FIELD(DEPTH_BEFORE_SHADER, 12, 1);
RELANE_FIELD(CONSERVATIVE_Z_EXPORT, 13, 2);
RELANE_FIELD(PRE_SHADER_DEPTH_COVERAGE_ENABLE, 23, 1);
}  // namespace DB_SHADER_CONTROL

namespace PA_SC_MODE_CNTL_1 {
inline constexpr Register kAddress = Register::PaScModeCntl1;
RELANE_FIELD(PS_ITER_SAMPLE, 16, 1);
}  // namespace PA_SC_MODE_CNTL_1

namespace DB_ALPHA_TO_MASK {
inline constexpr Register kAddress = Register::DbAlphaToMask;
RELANE_FIELD(ALPHA_TO_MASK_ENABLE, 0, 1);
}  // namespace DB_ALPHA_TO_MASK

namespace PA_SC_AA_CONFIG {
inline constexpr Register kAddress = Register::PaScAaConfig;
RELANE_FIELD(MSAA_NUM_SAMPLES, 0, 3);
RELANE_FIELD(COVERAGE_TO_SHADER_SELECT, 26, 2);
RELANE_FIELD(SAMPLE_COVERAGE_ENCODING, 28, 1);
}  // namespace PA_SC_AA_CONFIG

/// One for each target.
namespace CB_COLOR_INFO {
inline constexpr Register kAddress = Register::CbColor0Info;
RELANE_FIELD(ENDIAN, 0, 2);
RELANE_FIELD(FORMAT, 2, 5);
RELANE_FIELD(NUMBER_TYPE, 8, 3);
RELANE_FIELD(COMP_SWAP, 11, 2);
RELANE_FIELD(BLEND_BYPASS, 16, 1);
}  // namespace CB_COLOR_INFO

/// As `indirect_register` makes it.
namespace DRAW_INDIRECT {
inline constexpr Register kAddress = Register::DrawIndirect;
RELANE_FIELD(BASE_VTX_LOC, 0, 15);
RELANE_FIELD(START_INST_LOC, 16, 15);
RELANE_FIELD(ENABLE, 31, 1);
}  // namespace DRAW_INDIRECT

#undef RELANE_FIELD
// NOLINTEND(*-naming)

}  // namespace fields
}  // namespace relane::isa
