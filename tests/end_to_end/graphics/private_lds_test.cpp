// LDS in pixel and vertex shaders. The interpreter's waves are full and the host's are quads or
// single vertices, so each answer holds for a wave of any size.
#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"

namespace relane::test {
namespace {

/// The code is given the lane's number in v3, four times that in v4, x in v5 and y in v6. It leaves
/// integers in v[20:23]. Helpers run it too, since a host's clipper may cut a quad in two.
Scene pixel_scene(const std::string& code, Arch arch = Arch::Gfx700) {
  std::string pixel = R"(s_mov_b32 m0, -1
                         s_wqm_b64 exec, exec
                         v_mbcnt_lo_u32_b32 v3, -1, 0
                         v_mbcnt_hi_u32_b32 v3, -1, v3
                         v_lshlrev_b32 v4, 2, v3
                         v_and_b32 v5, 0xffff, v2
                         v_lshrrev_b32 v6, 16, v2
                      )" +
                      code + "\ns_waitcnt 0\n";
  for (u32 index = 20; index < 24; ++index)
    pixel += fmt::format("v_cvt_f32_u32 v{0}, v{0}\n", index);
  return {
      .arch = arch,
      .pixel = pixel,
      .job = {{"registers", {{"SPI_PS_INPUT_ENA", 0x8002}, {"SPI_SHADER_PGM_RSRC2_PS", 0x100}}}}};
}

Pixel numbers(u32 x, u32 y = 0, u32 z = 0, u32 w = 0) {
  return {1.0 * x, 1.0 * y, 1.0 * z, 1.0 * w};
}

const std::string kSpills = R"(ds_write_b32 v4, v5
                               ds_write_b32 v4, v6 offset:256
                               v_cmp_lt_u32 vcc, 2, v5
                               s_and_saveexec_b64 s[10:11], vcc
                               s_cbranch_execz joined
                               v_or_b32 v7, 64, v6
                               ds_write_b32 v4, v7 offset:256
                             joined:
                               s_mov_b64 exec, s[10:11]
                               ds_read2st64_b32 v[20:21], v4 offset1:1
                              )";

TEST(PrivateLds, APixelReadsBackItsLastSpill) {
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    pixel_scene(kSpills, arch).expect([](u32 x, u32 y) { return numbers(x, x > 2 ? y + 64 : y); });
  }
}

TEST(PrivateLds, APixelShaderMustBeGivenSome) {
  Scene scene = pixel_scene(kSpills);
  scene.job["registers"].erase("SPI_SHADER_PGM_RSRC2_PS");
  scene.expect_refused("EXTRA_LDS_SIZE");
  // The second spill is out of range.
  scene.job["pixel"]["lds_bytes"] = 256;
  scene.expect([](u32 x, u32) { return numbers(x); });
}

TEST(PrivateLds, APixelIndexesItsOwnRows) {
  // There are two rows, so x & 3 is out of range half of the time.
  pixel_scene(R"(v_or_b32 v7, 16, v6
                 v_or_b32 v8, 32, v6
                 ds_write2st64_b32 v4, v7, v8 offset1:1
                 v_and_b32 v9, 3, v5
                 v_lshlrev_b32 v9, 8, v9
                 v_or_b32 v9, v9, v4
                 ds_read_b32 v20, v9)")
      .expect([](u32 x, u32 y) { return numbers(x % 4 < 2 ? 16 * (x % 4 + 1) + y : 0); });
}

TEST(PrivateLds, TheLanesOfAQuadReadEachOthersData) {
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    pixel_scene(R"(ds_write_b32 v4, v5
                   ds_write_b8 v3, v6 offset:256
                   v_xor_b32 v7, 4, v4
                   ds_read_b32 v20, v7
                   v_and_b32 v7, 60, v3
                   ds_read_u16 v21, v7 offset:258)",
                arch)
        .expect([](u32 x, u32 y) { return numbers(x ^ 1, (y | 1) * 0x101); });
  }
}

TEST(PrivateLds, AQuadsAtomicsMeet) {
  // Each quad has a counter. Its odd columns add y + 1, and all four lanes count themselves.
  pixel_scene(R"(v_and_b32 v7, 0xf0, v4
                 v_mov_b32 v8, 0
                 v_mov_b32 v9, 0
                 ds_write_b64 v7, v[8:9]
                 v_mov_b32 v8, 1
                 ds_add_rtn_u32 v22, v7, v8 offset:4
                 v_and_b32 v8, 1, v5
                 v_cmp_eq_u32 vcc, 1, v8
                 s_and_saveexec_b64 s[10:11], vcc
                 s_cbranch_execz joined
                 v_add_i32 v8, vcc, 1, v6
                 ds_add_u32 v7, v8
               joined:
                 s_mov_b64 exec, s[10:11]
                 ds_read_b64 v[20:21], v7)")
      .expect([](u32 x, u32 y) { return numbers(2 * (y | 1) + 1, 4, x % 2 + y % 2 * 2); });
}

TEST(PrivateLds, LanesMayLeaveALoopOfAtomicsOneByOne) {
  // Each lane adds 1 to its left or right neighbour's word, x + 1 times.
  pixel_scene(R"(v_mov_b32 v8, 0
                 ds_write_b32 v4, v8
                 v_xor_b32 v7, 4, v4
                 v_mov_b32 v9, 1
                 s_mov_b64 s[10:11], exec
               again:
                 ds_add_u32 v7, v9
                 v_add_i32 v8, vcc, 1, v8
                 v_cmpx_le_u32 vcc, v8, v5
                 s_cbranch_execnz again
                 s_mov_b64 exec, s[10:11]
                 ds_read_b32 v20, v4)")
      .expect([](u32 x, u32) { return numbers((x ^ 1) + 1); });
}

TEST(PrivateLds, M0LimitsItOnGfx7) {
  pixel_scene(R"(ds_write2st64_b32 v4, v5, v6 offset1:1
                 s_mov_b32 m0, 256
                 ds_read2st64_b32 v[20:21], v4 offset1:1)")
      .expect([](u32 x, u32) { return numbers(x, 0); });
}

TEST(PrivateLds, MayBeAddressedByTheLanesNumberAlone) {
  pixel_scene(R"(s_mov_b32 m0, 256
                 ds_write_addtid_b32 v5
                 ds_read_b32 v20, v4 offset:256)",
              Arch::Gfx1030)
      .expect([](u32 x, u32) { return numbers(x); });
}

TEST(PrivateLds, LanesThatWereNotLaunchedTakePart) {
  pixel_scene(R"(s_or_saveexec_b64 s[10:11], -1
                 v_mbcnt_lo_u32_b32 v7, -1, 0
                 v_mbcnt_hi_u32_b32 v7, -1, v7
                 v_mov_b32 v8, 0
                 ds_write_b32 v8, v8
                 ds_add_u32 v8, v7
                 ds_read_b32 v9, v8
                 s_waitcnt 0
                 v_readlane_b32 s12, v9, 50
                 s_mov_b64 exec, s[10:11]
                 v_mov_b32 v20, s12)")
      .expect([](u32, u32) { return numbers(63 * 64 / 2); });
}

TEST(PrivateLds, StaysApartFromScratchMemory) {
  Scene scene = pixel_scene(R"(ds_write_b32 v4, v5
                               v_mov_b32 v7, 12
                               scratch_store_dword v7, v6, off
                               scratch_store_dword v7, v6, off offset:4
                               s_waitcnt_vscnt null, 0
                               ds_read_b32 v20, v4
                               scratch_load_dword v21, v7, off
                               scratch_load_dword v22, v7, off offset:4)",
                            Arch::Gfx1030);
  scene.job["pixel"]["scratch_bytes"] = 16;
  scene.expect([](u32 x, u32 y) { return numbers(x, y, 0); });
}

/// The code is given four times the lane's number in v4, and must bring v10 back in v5.
Scene vertex_scene(const std::string& code) {
  return {.vertex = big_triangle() + R"(s_mov_b32 m0, -1
                                        v_mbcnt_lo_u32_b32 v4, -1, 0
                                        v_mbcnt_hi_u32_b32 v4, -1, v4
                                        v_lshlrev_b32 v4, 2, v4
                                       )" +
                    code + "\ns_waitcnt 0\nexp param0 v5, v5, v5, v5\ns_endpgm",
          .pixel = "v_interp_p1_f32 v20, v0, attr0.x\nv_interp_p2_f32 v20, v1, attr0.x",
          .job = {{"vertex", {{"user_data", {512}}}}}};
}

Pixel second_weight(u32 x, u32 y) { return {perspective_weights(x + 0.5, y + 0.5)[0], 0, 0, 0}; }

TEST(PrivateLds, AVertexSpillsWithoutASize) {
  vertex_scene(R"(ds_write_b32 v4, v10 offset:4096
                  ds_write_b32 v4, v11
                  ds_read_b32 v5, v4 offset:4096)")
      .expect(second_weight);
}

TEST(PrivateLds, AVertexNeedsASizeForAddressesWithoutALimit) {
  Scene scene = vertex_scene(R"(v_add_i32 v4, vcc, s0, v4
                                ds_write_b32 v4, v10
                                ds_read_b32 v5, v4)");
  scene.expect_interpreted_only(second_weight, "lds_bytes");
  scene.job["vertex"]["lds_bytes"] = 1024;
  scene.expect(second_weight);
  scene.job["vertex"]["lds_bytes"] = 512;
  scene.expect([](u32, u32) { return Pixel{}; });
}

}  // namespace
}  // namespace relane::test
