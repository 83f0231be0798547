#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>

#include "end_to_end/graphics/scene.hpp"
#include "harness/assemble.hpp"

namespace relane::test {
namespace {

const std::string kShowParameter = R"(
    v_interp_mov_f32 v20, p0, attr0.x
    v_interp_mov_f32 v21, p0, attr0.y
    v_interp_mov_f32 v22, p0, attr0.z
    v_interp_mov_f32 v23, p0, attr0.w
)";
constexpr Pixel kFirstCorner{0, 0, 7, 1};

Pixel first_corner(u32, u32) { return kFirstCorner; }

TEST(Vertex, CountsInstancesAtEachStepRate) {
  // The last instance, number 7, draws over the rest.
  Scene{.vertex = big_triangle() + R"(
          v_cvt_f32_u32 v0, v0
          v_cvt_f32_u32 v1, v1
          v_cvt_f32_u32 v2, v2
          v_cvt_f32_u32 v3, v3
          exp param0 v0, v1, v2, v3
          s_endpgm)",
        .pixel = kShowParameter,
        .job = {{"instances", 8},
                {"base_vertex", 100},
                {"registers", {{"VGT_INSTANCE_STEP_RATE_0", 2}, {"VGT_INSTANCE_STEP_RATE_1", 5}}}}}
      .expect([](u32, u32) { return Pixel{100, 3, 1, 7}; });
}

TEST(Vertex, ClipsAndCullsByTheEnabledDistances) {
  // Distance 1 is x, 4 is y and 7 is negative. The others are not enabled, or have no effect.
  const std::string vertex = big_triangle("") + corner_parameter() + R"(
      v_mov_b32 v4, -1.0
      exp pos1 v4, v16, v4, v4
      exp pos2 v17, v4, v4, v4 done
      s_endpgm)";
  const auto scene = [&](u32 control) {
    return Scene{
        .vertex = vertex,
        .pixel = kShowParameter,
        .job = {{"registers",
                 {{"PA_CL_VS_OUT_CNTL", 0xc00000 | control}, {"SPI_PS_INPUT_CNTL_0", 0x400}}}}};
  };
  scene(0x1212).expect([](u32 x, u32 y) { return x >= 4 && y >= 4 ? kFirstCorner : kClear; });
  scene(0x1002).expect([](u32 x, u32) { return x >= 4 ? kFirstCorner : kClear; });
  scene(0x8002).expect([](u32, u32) { return kClear; });
}

TEST(Vertex, ChoosesLayerAndViewport) {
  for (const auto& [arch, misc] : {std::pair{Arch::Gfx700, "v_mov_b32 v4, 2\nv_mov_b32 v5, 1"},
                                   {Arch::Gfx1030, "v_mov_b32 v4, 0x10002\nv_mov_b32 v5, 0"}}) {
    Scene{.arch = arch,
          .vertex = big_triangle("") + misc + "\nexp pos1 off, off, v4, v5 done\ns_endpgm",
          .pixel =
              "v_bfe_u32 v2, v2, 16, 11\nv_cvt_f32_u32 v20, v2\nexp mrt0 v20, v20, v20, v20 done "
              "vm\ns_endpgm",
          .job = {{"size", {kSide, kSide, 3}},
                  {"viewports", {{0, 0, 8, 8}, {2, 0, 4, 8}}},
                  {"registers", {{"PA_CL_VS_OUT_CNTL", 0x2c0000}, {"SPI_PS_INPUT_ENA", 0x2002}}}}}
        .expect([](u32 x, u32 y) {
          return y / kSide == 2 && x >= 2 && x < 6 ? Pixel{2, 2, 2, 2} : kClear;
        });
  }
}

TEST(Vertex, DrawsPointSprites) {
  Scene{.vertex = R"(v_mov_b32 v1, 0
                     v_mov_b32 v2, 1.0
                     v_mov_b32 v3, 4.0
                     exp pos0 v1, v1, v1, v2
                     exp pos1 v3, off, off, off done
                     s_endpgm)",
        .pixel = kShowParameter,
        .job = {{"topology", "points"},
                {"count", 1},
                {"registers", {{"PA_CL_VS_OUT_CNTL", 0x210000}, {"SPI_PS_INPUT_CNTL_0", 0x20020}}}}}
      .expect([](u32 x, u32 y) {
        return x - 2 < 4 && y - 2 < 4 ? Pixel{(x - 1.5) / 4, (y - 1.5) / 4, 0, 1} : kClear;
      });
}

/// Allocates, exports the primitive that `primitive` leaves in v0, then shades its vertices.
std::string ngg_shader(std::string_view primitive) {
  return fmt::format(R"(
      s_bfe_u32 s0, s2, 0x9000c
      s_bfe_u32 s1, s2, 0x90016
      s_lshl_b32 s1, s1, 12
      s_or_b32 m0, s0, s1
      s_sendmsg sendmsg(MSG_GS_ALLOC_REQ)
      s_mov_b32 exec_lo, -1
      v_mbcnt_lo_u32_b32 v9, -1, 0
      s_bfe_u32 s0, s3, 0x80008
      v_cmpx_gt_u32 s0, v9
      {}
      exp prim v0, off, off, off done
      s_and_b32 s0, s3, 0xff
      s_sub_u32 s0, 32, s0
      s_lshr_b32 exec_lo, -1, s0
      v_add_nc_u32 v0, s8, v5
      {}{}
      s_endpgm)",
                     primitive, big_triangle(), corner_parameter());
}

Scene ngg_scene(std::string_view primitive, const nlohmann::json& registers) {
  return {.arch = Arch::Ps5,
          .wave_size = 32,
          .vertex = ngg_shader(primitive),
          .pixel = kShowParameter,
          .job = {{"vertex", {{"user_data", {3}}}}, {"base_vertex", 1}, {"registers", registers}}};
}

TEST(Vertex, NggBecomesAnOrdinaryVertexShader) {
  ngg_scene("", {{"VGT_SHADER_STAGES_EN", 0x2002000}}).expect(first_corner);
  ngg_scene(R"(v_bfe_u32 v4, v0, 2, 14
               v_bfe_u32 v0, v0, 18, 14
               v_bfe_u32 v1, v1, 2, 14
               v_lshl_or_b32 v0, v0, 10, v4
               v_lshl_or_b32 v0, v1, 20, v0)",
            {{"VGT_ESGS_RING_ITEMSIZE", 4}})
      .expect(first_corner);
}

TEST(Vertex, AnNggShaderMayCullItsPrimitive) {
  Scene scene = ngg_scene(
      "v_cmp_eq_u32 vcc_lo, 0, v9\nv_cndmask_b32 v4, 0, 1, vcc_lo\n"
      "v_lshl_or_b32 v0, v4, 31, v0",
      {{"VGT_SHADER_STAGES_EN", 0x2002000}});
  scene.expect([](u32, u32) { return kClear; });
}

TEST(Vertex, EachNggLaneIsGivenItsOwnPrimitive) {
  // Only the second triangle is kept. Its vertices are 4, 5 and 6.
  Scene scene = ngg_scene(
      "v_cmp_eq_u32 vcc_lo, 0, v9\nv_cndmask_b32 v4, 0, 1, vcc_lo\n"
      "v_lshl_or_b32 v0, v4, 31, v0",
      {{"VGT_SHADER_STAGES_EN", 0x2002000}});
  scene.job["count"] = 6;
  scene.job["vertex"]["user_data"] = {0};
  scene.expect(first_corner);
}

TEST(Vertex, AFrontHalfJumpsToItsBackHalf) {
  // One file serves as both. The front half starts at its second word, and the back at its first.
  Scene scene = ngg_scene("", {{"VGT_SHADER_STAGES_EN", 0x2002000}});
  scene.vertex = "s_branch back\ns_setpc_b64 s[6:7]\nback:\n" + scene.vertex;
  scene.job["vertex"]["entry"] = 4;
  scene.job["vertex"]["back_half"] = {{"code", "vertex"}};
  scene.expect(first_corner);
}

TEST(Vertex, NggAddressSgprsComeFromTheirRegisters) {
  const auto scene = [](const char* pair, const nlohmann::json& registers) {
    Scene made = ngg_scene("", registers);
    made.vertex = fmt::format("s_load_dword s8, {}, 4\ns_waitcnt 0\n{}", pair, made.vertex);
    made.job["registers"]["VGT_SHADER_STAGES_EN"] = 0x2002000;
    made.job["vertex"]["user_data"] = {0};
    made.data = {0, 3};
    return made;
  };
  scene("s[0:1]", {{"SPI_SHADER_USER_DATA_ADDR_LO_GS", kDataAddress}}).expect(first_corner);
  scene("s[6:7]", {{"SPI_SHADER_PGM_LO_GS", kDataAddress >> 8}}).expect(first_corner);
  scene("s[0:1]", {}).expect_refused("SPI_SHADER_USER_DATA_ADDR_LO_GS");
  scene("s[6:7]", {}).expect_refused("SPI_SHADER_PGM_LO_GS");
}

TEST(Vertex, RefusesAPixelShadersExport) {
  Scene{.vertex = "exp mrt0 v0, v0, v0, v0\ns_endpgm"}.expect_refused("no such export");
}

/// A .sb file: its header, the vertex stage's registers, the code, and an OrbShdr footer.
runner::ByteVector wrap_as_ps4_binary(runner::ByteVector code) {
  code.resize(align_up<size_t>(code.size(), 8));
  const auto size = static_cast<u32>(code.size());
  const u32 pointer_to_footer = size / 8 - 1;
  std::memcpy(&code[4], &pointer_to_footer, sizeof(u32));
  const u32 header[] = {0x72646853, 0x20007, 0x01000a01, 0, size + 28, 0, 40, 0,
                        // RSRC1 asks for all four VGPRs, and RSRC2 for six user SGPRs.
                        0x032c0000, 6 << 1, 0, 4, 0, 0};
  const u32 footer[] = {0x5362724f, 0x07726468, size << 8 | 1 << 2, 0, 0x1234, 0, 0};
  runner::ByteVector file;
  for (const Bytes part : {Bytes(std::as_bytes(std::span(header))), Bytes(code),
                           Bytes(std::as_bytes(std::span(footer)))}) {
    file.insert(file.end(), part.begin(), part.end());
  }
  return file;
}

TEST(Vertex, Ps4ShaderCallsItsFetchShader) {
  const auto fetch = assemble(R"(
      s_load_dwordx8 s[8:15], s[2:3], 0
      v_add_i32 v0, vcc, s4, v0
      v_add_i32 v3, vcc, s5, v3
      s_waitcnt lgkmcnt(0)
      buffer_load_format_xyzw v[4:7], v0, s[8:11], 0 idxen
      buffer_load_format_xyzw v[8:11], v3, s[12:15], 0 idxen
      s_waitcnt vmcnt(0)
      s_setpc_b64 s[0:1])",
                              Arch::Gfx700);
  // Two V#s, positions as pairs of snorm16 from vertex 1, colours as unorm8, indices, then the
  // code.
  constexpr u32 kData = kDataAddress;
  std::vector<u32> data{
      kData + 32,      4 << 16,    5,          0x29000 | 0x22c, kData + 52, 4 << 16,    3,
      0x50000 | 0xfac, 0,          0x80018001, 0x80010000,      0x7fff8001, 0x7fff0000, 0,
      0x11111111,      0xff663300, 0x00010000, 0x00020002,      0x00030001, 0};
  const auto fetch_address = static_cast<u32>(kData + data.size() * sizeof(u32));
  data.resize(data.size() + fetch.size() / sizeof(u32));
  std::memcpy(&data[(fetch_address - kData) / sizeof(u32)], fetch.data(), fetch.size());

  Scene{.arch = Arch::Ps4,
        .vertex = R"(.long 0xbeeb03ff, 0 ; s_mov_b32 vcc_hi, where the footer is
                     s_swappc_b64 s[0:1], s[0:1]
                     exp pos0 v4, v5, v6, v7 done
                     exp param0 v8, v9, v10, v11
                     s_endpgm)",
        .pixel = kShowParameter,
        .job = {{"vertex", {{"user_data", {fetch_address, 0, kData, 0, 1, 1}}}},
                {"indices", {{"address", kData + 64}, {"bits", 16}}},
                {"count", 6},
                {"instances", 2}},
        .data = data,
        .wrap_vertex = wrap_as_ps4_binary}
      .expect([](u32 x, u32) { return x < 4 ? Pixel{0, 0.2, 0.4, 1} : kClear; });
}

}  // namespace
}  // namespace relane::test
