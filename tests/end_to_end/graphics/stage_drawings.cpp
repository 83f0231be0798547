#include "end_to_end/graphics/stage_drawings.hpp"

#include <fmt/format.h>

#include <string>

namespace relane::test {

Drawing on_chip_squares(std::string_view pass_offset) {
  const std::string ls = fmt::format(R"({}
      s_mov_b32 m0, -1
      v_lshlrev_b32 v1, 4, v1
      ds_write_b128 v1, v[4:7]
      s_endpgm)",
                                     kFetch);
  const std::string hs = fmt::format(R"(
      s_mov_b32 m0, -1
      v_and_b32 v1, 0xff, v1
      v_lshlrev_b32 v2, 4, v1
      ds_read_b32 v3, v2 offset:8
      v_add_f32 v3, v3, v3
      ds_write_b32 v2, v3 offset:8
      v_mul_u32_u24 v1, 24, v1
      v_mov_b32 v4, 2.0
      v_mov_b32 v5, 1.0
      {}
      buffer_store_dwordx2 v[4:5], v1, s[4:7], s9 offen
      buffer_store_dwordx2 v[4:5], v1, s[4:7], s9 offen offset:8
      buffer_store_dwordx2 v[4:5], v1, s[4:7], s9 offen offset:16
      s_endpgm)",
                                     pass_offset);
  const std::string domain = fmt::format(R"(
      s_mov_b32 m0, -1
      v_lshlrev_b32 v2, 4, v2
      ds_read_b128 v[4:7], v2
      v_fma_f32 v4, v0, 2.0, v4
      v_fma_f32 v5, v1, 2.0, v5
      {})",
                                         kExportVertex);
  return {.topology = "patches",
          .vertices = {{0, 0, 1}, {2, 0, 2}, {1, 1, 3}},
          .registers = {{"VGT_SHADER_STAGES_EN", 0x45},
                        {"VGT_LS_HS_CONFIG", 0x4102},
                        {"VGT_TF_PARAM", 0x42},
                        {"SPI_SHADER_PGM_RSRC2_LS", 0x90}},
          .stages = {{"vertex", ls}, {"hull", hs}, {"domain", domain}}};
}

Drawing fused_rectangles() {
  Drawing drawing{.arch = Arch::Gfx1030,
                  .topology = "points",
                  .vertices = {{0, 0, 1}, {2, 2, 2}},
                  .registers = {{"VGT_SHADER_STAGES_EN", 0x2030},
                                {"VGT_GS_OUT_PRIM_TYPE", 3},
                                {"VGT_GS_MAX_VERT_OUT", 3},
                                {"VGT_ESGS_RING_ITEMSIZE", 4},
                                {"SPI_SHADER_PGM_RSRC2_GS", 0xb0010}},
                  .stages = {{"geometry", R"(
      v_mbcnt_lo_u32_b32 v9, -1, 0
      buffer_load_dwordx4 v[4:7], v5, s[8:11], 0 idxen
      v_lshlrev_b32 v1, 4, v9
      ds_write_b128 v1, v[4:7]
      s_barrier
      s_setpc_b64 s[6:7])"}}};
  // Thread n exports corner n % 3 of point n / 3's rectangle. s2 counts those corners.
  drawing.back_half = fmt::format(R"(
      s_bfe_u32 s0, s2, 0x9000c
      s_bfe_u32 s1, s3, 0x80008
      s_lshl_b32 s1, s1, 12
      s_or_b32 m0, s0, s1
      s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
      v_mul_lo_u32 v1, v9, 0x300c03
      v_add_nc_u32 v1, 0x200400, v1
      exp prim v1, off, off, off done
      s_bfm_b64 exec, s0, 0
      v_mul_hi_u32 v1, v9, 0x55555556
      v_mad_i32_i24 v2, v1, -3, v9
      v_lshlrev_b32 v1, 4, v1
      ds_read_b128 v[4:7], v1
      v_and_b32 v3, 2, v2
      v_and_b32 v2, 1, v2
      v_cvt_f32_u32 v3, v3
      v_cvt_f32_u32 v2, v2
      v_add_f32 v4, v4, v3
      v_add_f32 v5, v5, v2
      {})",
                                  kExportVertex);
  return drawing;
}

Drawing emitting_corner(u32 corner, float id_step) {
  const std::string es = fmt::format(R"({}
      s_bitset1_b32 s5, 31
      s_or_b32 s7, s7, 0xe80000
      s_andn2_b32 s7, s7, 0x78000
      buffer_store_dword v4, off, s[4:7], s8 glc slc
      buffer_store_dword v5, off, s[4:7], s8 offset:4 glc slc
      buffer_store_dword v6, off, s[4:7], s8 offset:8 glc slc
      s_endpgm)",
                                     kFetch);
  const std::string gs = fmt::format(R"(
      v_lshlrev_b32 v8, 2, v{}
      buffer_load_dword v9, v8, s[4:7], 0 offen glc
      buffer_load_dword v10, v8, s[4:7], 0 offen offset:256 glc
      buffer_load_dword v11, v8, s[4:7], 0 offen offset:512 glc
      v_cvt_f32_u32 v2, v2
      v_mac_f32 v11, {:.1f}, v2
      s_addk_i32 s4, 0x4000
      s_mov_b32 s5, 0x800c0000
      s_or_b32 s7, s7, 0xa80000
      s_andn2_b32 s7, s7, 0x78000
      buffer_store_dword v9, off, s[4:7], s8 glc slc
      buffer_store_dword v10, off, s[4:7], s8 offset:4 glc slc
      buffer_store_dword v11, off, s[4:7], s8 offset:8 glc slc
      s_mov_b32 m0, s9
      s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)
      s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
      s_endpgm)",
                                     corner < 2 ? corner : corner + 1, id_step);
  const std::string copy = fmt::format(R"(
      s_addk_i32 s4, 0x4000
      v_lshlrev_b32 v0, 2, v0
      buffer_load_dword v4, v0, s[4:7], 0 offen glc slc
      buffer_load_dword v5, v0, s[4:7], 64 offen glc slc
      buffer_load_dword v6, v0, s[4:7], 64 offen offset:64 glc slc
      {})",
                                       kExportVertex);
  Drawing drawing{.registers = {{"VGT_SHADER_STAGES_EN", 0xb0},
                                {"VGT_ESGS_RING_ITEMSIZE", 3},
                                {"VGT_GSVS_RING_ITEMSIZE", 3},
                                {"VGT_GS_MAX_VERT_OUT", 1},
                                {"VGT_GS_OUT_PRIM_TYPE", 0}},
                  .stages = {{"vertex", es}, {"geometry", gs}, {"copy", copy}}};
  for (u32 y = 0; y < 3; ++y) {
    for (u32 x = 0; x < 4; ++x)
      drawing.vertices.push_back({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 1});
  }
  return drawing;
}

Drawing reversing_triangles() {
  std::string gs = R"(
      s_mov_b64 s[12:13], s[4:5]
      s_mov_b64 s[14:15], s[6:7]
      s_addk_i32 s12, 0x4000
      s_mov_b32 s13, 0x80240000
      s_or_b32 s15, s15, 0xa80000
      s_andn2_b32 s15, s15, 0x78000
      s_mov_b32 m0, s9
)";
  u32 emitted = 0;
  for (const u32 offset_vgpr : {3, 1, 0}) {
    gs += fmt::format("v_lshlrev_b32 v8, 2, v{}\n", offset_vgpr);
    for (u32 dword = 0; dword < 3; ++dword) {
      gs += fmt::format(R"(buffer_load_dword v9, v8, s[4:7], 0 offen offset:{} glc
                           buffer_store_dword v9, off, s[12:15], s8 offset:{} glc slc
)",
                        256 * dword, 4 * (3 * dword + emitted));
    }
    gs += "s_sendmsg sendmsg(MSG_GS, GS_OP_EMIT, 0)\n";
    ++emitted;
  }
  Drawing drawing = emitting_corner(0);
  drawing.registers.update(
      {{"VGT_GSVS_RING_ITEMSIZE", 9}, {"VGT_GS_MAX_VERT_OUT", 3}, {"VGT_GS_OUT_PRIM_TYPE", 2}});
  drawing.stages["geometry"] = gs + "s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)\ns_endpgm";
  drawing.stages["copy"] = fmt::format(R"(
      s_addk_i32 s4, 0x4000
      v_lshlrev_b32 v0, 2, v0
      buffer_load_dword v4, v0, s[4:7], 0 offen glc slc
      buffer_load_dword v5, v0, s[4:7], 0 offen offset:192 glc slc
      buffer_load_dword v6, v0, s[4:7], 0 offen offset:384 glc slc
      {})",
                                       kExportVertex);
  return drawing;
}

}  // namespace relane::test
