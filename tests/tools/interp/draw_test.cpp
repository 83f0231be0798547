// The stages and shapes that no GLSL compiler makes, so that the round trip can't reach them.
#include "interp/draw.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <list>

#include "harness/assemble.hpp"
#include "support/error.hpp"

namespace relane::interp {
namespace {

using isa::PrimitiveType;
using testing::ElementsAre;
using testing::HasSubstr;
using Vertex = std::array<float, 4>;

constexpr u32 kSide = 4;
constexpr u32 kTarget = 0x1000;
constexpr u32 kVertices = 0x2000;
constexpr u32 kOutput = 0x3000;
constexpr u32 kSecondHalf = 0x4000;
constexpr u32 kOutputWords = 16;

/// s[0:3] is the vertices' V#, and s[4:7] the output's.
constexpr std::array<u32, 8> kUserData{kVertices, 16 << 16, ~0U, 0x27fac, kOutput, 0, ~0U, 0x27fac};

/// A vertex in v[4:7] is x and y in pixels, a value to show, and nothing.
constexpr std::string_view kExportVertex = R"(
    v_fma_f32 v4, v4, 0.5, -1.0
    v_fma_f32 v5, v5, 0.5, -1.0
    v_mov_b32 v8, 1.0
    exp pos0 v4, v5, v8, v8 done
    exp param0 v6, v6, v6, v6
    s_endpgm)";
constexpr std::string_view kFetch = "buffer_load_dwordx4 v[4:7], v0, s[0:3], 0 idxen\n";
constexpr std::string_view kShowValue = R"(
    v_interp_p1_f32 v2, v0, attr0.x
    v_interp_p2_f32 v2, v1, attr0.x
    exp mrt0 v2, off, off, off done vm
    s_endpgm)";

struct Drawing {
  Arch arch = Arch::Gfx700;
  PrimitiveType topology = PrimitiveType::Triangles;
  std::vector<Vertex> vertices;
  std::vector<RegisterValue> registers;
  std::vector<std::pair<Stage, std::string>> parts{
      {Stage::Vertex, fmt::format("{}{}", kFetch, kExportVertex)}};
  AddressSpace memory;

  Result<void> run() {
    const auto given = std::as_bytes(std::span(vertices));
    EXPECT_TRUE(memory.map(kVertices, {given.begin(), given.end()}));
    EXPECT_TRUE(memory.map(kTarget, std::vector<std::byte>(sizeof(float) * kSide * kSide)));
    EXPECT_TRUE(memory.map(kOutput, std::vector<std::byte>(sizeof(float) * kOutputWords)));
    registers.push_back({Register::SpiShaderColFormat, 1});
    registers.push_back({Register::SpiPsInputEna, 2});
    parts.emplace_back(Stage::Pixel, kShowValue);
    std::list<std::vector<std::byte>> codes;
    std::list<Shader> shaders;
    std::vector<BoundShader> bound;
    for (const auto& [stage, text] : parts) {
      shaders.push_back({.arch = arch,
                         .stage = stage,
                         .code = codes.emplace_back(test::assemble(text, arch)),
                         .registers = registers,
                         .user_sgpr_count = 8});
      bound.push_back({shaders.back(), kUserData, 0x100000});
    }
    const DrawState state{
        .topology = topology,
        .count = static_cast<u32>(vertices.size()),
        .width = kSide,
        .height = kSide,
        .viewports = {{0, 0, kSide, kSide}},
        .targets = {{kTarget, {isa::DataFormat::D32, isa::NumberFormat::Float}, std::nullopt}}};
    return run_draw({bound, state}, memory);
  }

  std::vector<float> floats_at(u32 address, u32 count) const {
    std::vector<float> values(count);
    memory.load(address, std::as_writable_bytes(std::span(values)));
    return values;
  }

  /// Each pixel's value as a digit, row after row.
  std::string picture() {
    if (const auto ran = run(); !ran) return describe(ran.error());
    std::string text;
    for (const float value : floats_at(kTarget, kSide * kSide))
      text += fmt::format("{}{:.3g}", text.size() % (kSide + 1) == kSide ? " " : "", value);
    return text;
  }
};

TEST(Draw, AnyVertexMayBeARectanglesRightAngle) {
  std::vector<Vertex> vertices{{0, 1, 0}, {4, 1, 4}, {0, 3, 2}};
  do {
    EXPECT_EQ((Drawing{.topology = PrimitiveType::Rectangles, .vertices = vertices}.picture()),
              "0000 1234 2345 0000");
  } while (std::ranges::next_permutation(vertices).found);
}

TEST(Draw, ARectanglesFirstVertexProvokesBothHalves) {
  Drawing drawing{.topology = PrimitiveType::Rectangles,
                  .vertices = {{0, 1, 7}, {3, 1, 1}, {0, 4, 2}},
                  .registers = {{spi_ps_input_cntl(0), 0x400}}};
  EXPECT_EQ(drawing.picture(), "0000 7770 7770 7770");
}

TEST(Draw, ALineIsOnePixelWideAndMayBeClipped) {
  Drawing drawing{.topology = PrimitiveType::Lines,
                  .vertices = {{0, 0.25, 0.5}, {3, 0.25, 3.5}, {1.75, 2, 5}, {1.75, 999, 5}}};
  EXPECT_EQ(drawing.picture(), "1230 0000 0500 0500");
}

TEST(Draw, AStreamTakesWholePrimitivesWhileEveryBufferHasRoom) {
  // s8 is the configuration, s9 the index, and s10 the first buffer's offset.
  const std::string shader = fmt::format(R"({}
      v_mbcnt_lo_u32_b32 v1, -1, 0
      s_bfe_u32 s8, s8, 0x70010
      s_mov_b64 s[12:13], exec
      v_cmpx_gt_u32 vcc, s8, v1
      s_add_u32 s9, s9, s10
      v_add_i32 v1, vcc, s9, v1
      v_lshlrev_b32 v1, 2, v1
      buffer_store_dword v6, v1, s[4:7], 0 offen
      s_mov_b64 exec, s[12:13]
      {})",
                                         kFetch, kExportVertex);
  Drawing drawing{.topology = PrimitiveType::TriangleStrip,
                  .vertices = {{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {0, 0, 4}, {0, 0, 5}},
                  .registers = {{Register::SpiShaderPgmRsrc2Vs, 0x1110},
                                {Register::VgtStrmoutConfig, 1},
                                {Register::VgtStrmoutBufferConfig, 3},
                                {Register::VgtStrmoutBufferSize0, kOutputWords},
                                {Register::VgtStrmoutVtxStride0, 1},
                                {Register::VgtStrmoutBufferOffset0, 1},
                                {isa::stream_register(Register::VgtStrmoutBufferSize0, 1), 17},
                                {isa::stream_register(Register::VgtStrmoutVtxStride0, 1), 2}},
                  .parts = {{Stage::Vertex, shader}}};
  ASSERT_TRUE(drawing.run());
  EXPECT_THAT(drawing.floats_at(kOutput, 9), ElementsAre(0, 1, 2, 3, 2, 4, 3, 0, 0));
}

/// Each patch is one point, and becomes the square of two pixels below it and to its right. The
/// hull shader doubles its value. Its factors' ring is the output buffer, and `pass_offset` moves
/// that ring's offset from s8 to s9 or v1.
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
  return {.topology = PrimitiveType::Patches,
          .vertices = {{0, 0, 1}, {2, 0, 2}, {1, 1, 3}},
          .registers = {{Register::VgtShaderStagesEn, 0x45},
                        {Register::VgtLsHsConfig, 0x4102},
                        {Register::VgtTfParam, 0x42},
                        {Register::SpiShaderPgmRsrc2Ls, 0x90}},
          .parts = {{Stage::Vertex, ls}, {Stage::Hull, hs}, {Stage::Domain, domain}}};
}

TEST(Draw, ADomainShaderOnChipReadsTheHullShadersLds) {
  EXPECT_EQ(on_chip_squares("s_mov_b32 s9, s8").picture(), "2244 2664 0660 0000");
}

TEST(Draw, ARingLeavesGuestMemoryAloneHoweverItsOffsetTravels) {
  for (const char* text : {"s_add_u32 s9, s8, 0", "v_add_i32 v1, vcc, s8, v1",
                           "v_writelane_b32 v9, s8, 40\nv_readlane_b32 s9, v9, 40"}) {
    Drawing drawing = on_chip_squares(text);
    EXPECT_EQ(drawing.picture(), "2244 2664 0660 0000") << text;
    EXPECT_THAT(drawing.floats_at(kOutput, kOutputWords), testing::Each(0)) << text;
  }
}

TEST(Draw, AStoreWithoutTheRingsOffsetIsAnOrdinaryOne) {
  Drawing drawing = on_chip_squares("v_writelane_b32 v9, s8, 40\nv_readlane_b32 s9, v9, 41");
  EXPECT_EQ(drawing.picture(), "0000 0000 0000 0000");
  EXPECT_THAT(drawing.floats_at(kOutput, 2), ElementsAre(2, 1));
}

TEST(Draw, AFusedShaderJumpsToItsSecondHalf) {
  Drawing drawing{.arch = Arch::Gfx1030,
                  .topology = PrimitiveType::Points,
                  .vertices = {{0, 0, 1}, {2, 2, 2}},
                  .registers = {{Register::VgtShaderStagesEn, 0x2030},
                                {Register::VgtPrimitiveType, 1},
                                {Register::VgtGsOutPrimType, 3},
                                {Register::VgtGsMaxVertOut, 3},
                                {Register::VgtEsgsRingItemsize, 4},
                                {Register::SpiShaderPgmRsrc2Gs, 0xb0010},
                                {Register::SpiShaderPgmLoGs, kSecondHalf >> 8}},
                  .parts = {{Stage::Geometry, R"(
      v_mbcnt_lo_u32_b32 v9, -1, 0
      buffer_load_dwordx4 v[4:7], v5, s[8:11], 0 idxen
      v_lshlrev_b32 v1, 4, v9
      ds_write_b128 v1, v[4:7]
      s_barrier
      s_setpc_b64 s[6:7])"}}};
  // Thread n exports corner n % 3 of point n / 3's rectangle. s2 counts those corners.
  const std::string second_half = fmt::format(R"(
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
  ASSERT_TRUE(drawing.memory.map(kSecondHalf, test::assemble(second_half, drawing.arch)));
  EXPECT_EQ(drawing.picture(), "1100 0000 0022 0000");
}

TEST(Draw, ThePartsMustBeTheEnabledStages) {
  Drawing lacking = on_chip_squares("");
  lacking.parts.erase(lacking.parts.begin() + 1);
  EXPECT_THAT(lacking.picture(), HasSubstr("VGT_SHADER_STAGES_EN"));
  EXPECT_THAT((Drawing{.topology = PrimitiveType::Patches, .vertices = {{}}}.picture()),
              HasSubstr("tessellation takes patches"));
}

}  // namespace
}  // namespace relane::interp
