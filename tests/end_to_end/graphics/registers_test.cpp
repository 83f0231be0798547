// Each field that changes a result is honoured, or refused by its register's name and its own.
#include <gmock/gmock.h>

#include "end_to_end/graphics/scene.hpp"
#include "harness/assemble.hpp"
#include "isa/launch/launch.hpp"
#include "relane/relane.hpp"

namespace relane::test {
namespace {

using nlohmann::json;

const std::string kOneToFour =
    "v_mov_b32 v20, 1.0\nv_mov_b32 v21, 2.0\nv_mov_b32 v22, 0.5\nv_mov_b32 v23, 4.0\n";

Picture filled(Pixel pixel) {
  return [pixel](u32, u32) { return pixel; };
}

json two_targets(const json& registers) {
  json targets;
  for (const u32 index : {0U, 1U}) {
    targets.push_back(
        {{"address", target_address(index)}, {"format", "32_32_32_32_float"}, {"clear", kClear}});
  }
  return {{"targets", targets}, {"registers", registers}};
}

std::string attribute_zero() {
  std::string code;
  for (u32 channel = 0; channel < 4; ++channel) {
    code +=
        fmt::format("v_interp_p1_f32 v{0}, v0, attr0.{1}\nv_interp_p2_f32 v{0}, v1, attr0.{1}\n",
                    20 + channel, "xyzw"[channel]);
  }
  return code;
}

TEST(Registers, StateThatDiffersFromVulkansIsRefusedByName) {
  const std::tuple<const char*, u32, const char*> cases[] = {
      {"PA_CL_CLIP_CNTL", 0x4080000, "ZCLIP_NEAR_DISABLE"},
      {"PA_CL_CLIP_CNTL", 0x480000, "DX_RASTERIZATION_KILL"},
      {"PA_CL_CLIP_CNTL", 0x10080000, "ZCLIP_PROG_NEAR_ENA"},
      {"VGT_PRIMITIVE_TYPE", 8, "PRIM_TYPE"},
      {"PA_CL_NANINF_CNTL", 0x10, "VTE_XY_NAN_RETAIN"},
      {"PA_CL_VS_OUT_CNTL", 0x10200000, "USE_VTX_VRS_RATE"},
      {"PA_SU_SC_MODE_CNTL", 1 << 19, "PROVOKING_VTX_LAST"},
      {"PA_SC_AA_CONFIG", 2, "MSAA_NUM_SAMPLES"},
      {"VGT_SHADER_STAGES_EN", 0x82000, "GS_FAST_LAUNCH"},
      {"SPI_SHADER_POS_FORMAT", 0x2, "POS0_EXPORT_FORMAT"},
      {"SPI_SHADER_PGM_RSRC2_PS", 0x10040, "EXCP_EN"},
      {"SPI_PS_IN_CONTROL", 0x40, "PARAM_GEN"},
      {"SPI_PS_IN_CONTROL", 0x8000, "PS_W32_EN"},
      {"SPI_BARYC_CNTL", 1, "PERSP_CENTER_CNTL"},
      {"SPI_PS_INPUT_CNTL_0", 1 << 14, "CYL_WRAP"},
      {"SPI_PS_INPUT_CNTL_0", 1 << 17, "PT_SPRITE_TEX"},
      {"DB_SHADER_CONTROL", 0x80, "COVERAGE_TO_MASK_ENABLE"},
      {"DB_ALPHA_TO_MASK", 1, "ALPHA_TO_MASK_ENABLE"},
      {"CB_COLOR0_INFO", 1 << 11, "COMP_SWAP"},
      {"CB_COLOR0_INFO", 0x438, "NUMBER_TYPE"}};
  for (const auto& [name, value, field] : cases) {
    SCOPED_TRACE(field);
    Scene{.arch = Arch::Gfx1030, .pixel = attribute_zero(), .job = {{"registers", {{name, value}}}}}
        .expect_refused(fmt::format("{}.{}", name, field));
  }
}

TEST(Registers, WhatDriversUsuallySetIsAccepted) {
  const json usual = {{"PA_CL_CLIP_CNTL", 0x1080000},   {"PA_CL_UCP_5_W", 0x3f800000},
                      {"PA_CL_VTE_CNTL", 0x43f},        {"PA_CL_NANINF_CNTL", 0},
                      {"PA_SU_VTX_CNTL", 0x2d},         {"PA_SU_POINT_MINMAX", 0xffff0000},
                      {"PA_SU_SC_MODE_CNTL", 0x240},    {"PA_SC_MODE_CNTL_1", 0x6020000},
                      {"PA_SC_AA_CONFIG", 0},           {"VGT_PRIMITIVE_TYPE", 4},
                      {"VGT_MAX_VTX_INDX", 0xffffffff}, {"SPI_SHADER_POS_FORMAT", 4},
                      {"SPI_INTERP_CONTROL_0", 0x86b},  {"SPI_PS_INPUT_CNTL_9", 0xffffffff},
                      {"DB_SHADER_CONTROL", 0x10},      {"CB_COLOR0_INFO", 0x60738}};
  Scene{.pixel = kOneToFour, .job = {{"registers", usual}}}.expect(filled({1, 2, 0.5, 4}));
}

TEST(Registers, WhatChangesNothingInThisDrawIsAccepted) {
  const std::pair<const char*, u32> cases[] = {{"PA_CL_VS_OUT_CNTL", 0x8220000},
                                               {"SPI_VS_OUT_CONFIG", 0x40},
                                               {"SPI_PS_IN_CONTROL", 0x241},
                                               {"DB_SHADER_CONTROL", 1 << 16}};
  for (const auto& [name, value] : cases) {
    SCOPED_TRACE(name);
    Scene{.arch = Arch::Gfx1030,
          .pixel = kOneToFour + "v_interp_mov_f32 v20, p0, attr0.z",
          .job = {{"registers", {{name, value}}}}}
        .expect(filled({7, 2, 0.5, 4}));
  }
}

TEST(Registers, AnInputThatNoHostHasIsRefusedOnlyIfRead) {
  const std::tuple<json, bool, const char*, const char*> cases[] = {
      {{{"SPI_PS_INPUT_ENA", 0x82}}, true, "v2", "LINE_STIPPLE_TEX_ENA"},
      {{{"SPI_BARYC_CNTL", 1}}, true, "v1", "PERSP_CENTER_CNTL"},
      {{{"SPI_PS_INPUT_ENA", 0x20}, {"PA_CL_CLIP_CNTL", 0x80000}}, true, "v0", "DX_LINEAR_ATTR"},
      {{{"SPI_SHADER_PGM_RSRC2_PS", 1 << 25}}, true, "s1", "LOAD_COLLISION_WAVEID"},
      {{{"GE_USER_VGPR_EN", 2}}, false, "v2", "EN_USER_VGPR2"},
      {{{"VGT_VTX_CNT_EN", 1}}, false, "v1", "VTX_CNT_EN"},
      {{{"SPI_SHADER_PGM_RSRC2_VS", 1 << 22}}, false, "s0", "PC_BASE_EN"},
      {{{"VGT_SHADER_STAGES_EN", 1 << 12}}, false, "s0", "VS_WAVE_ID_EN"}};
  for (const auto& [registers, in_pixel, input, field] : cases) {
    SCOPED_TRACE(field);
    const auto scene = [&, &given = registers, pixel = in_pixel](const std::string& into_v20) {
      const std::string vertex = (pixel ? "" : into_v20) + "exp param0 v20, v20, v20, v20\n";
      return Scene{.arch = Arch::Gfx1030,
                   .vertex = big_triangle() + vertex + "s_endpgm",
                   .pixel = kOneToFour + (pixel ? into_v20 : "v_interp_mov_f32 v20, p0, attr0.x"),
                   .job = {{"registers", given}}};
    };
    const std::string read = fmt::format("v_mov_b32 v20, {}\n", input);
    scene(fmt::format("{}_mov_b32 {}, 4.0\n", *input, input) + read).expect(filled({4, 2, 0.5, 4}));
    scene(read).expect_refused(field);
  }
}

TEST(Registers, AnNggShaderMayReadItsCountsButNotItsOrderedId) {
  const auto analysed = [](const char* field) {
    const auto code = assemble(fmt::format("s_bfe_u32 s2, s2, {}\nv_mov_b32 v1, s2\n"
                                           "exp pos0 v1, v1, v1, v1 done\ns_endpgm",
                                           field),
                               Arch::Gfx1030, 64);
    const RegisterValue registers[] = {{Register::VgtShaderStagesEn, 0x1002000}};
    return analyse(
        {.arch = Arch::Gfx1030, .stage = Stage::Vertex, .code = code, .registers = registers});
  };
  EXPECT_TRUE(analysed("0x9000c"));
  const auto refused = analysed("0xc0000");
  ASSERT_FALSE(refused);
  EXPECT_THAT(refused.error().message, testing::HasSubstr("NGG_WAVE_ID_EN"));
}

TEST(Registers, MayTurnPerspectiveCorrectionOff) {
  // The triangle is half of the target, since lavapipe 22.3 spoils linear inputs when it clips.
  Scene{.vertex = big_triangle("") + corner_parameter() + R"(v_fma_f32 v10, v10, 2.0, -1.0
                                                             v_fma_f32 v11, v11, 2.0, -1.0
                                                             v_mul_f32 v16, v10, v19
                                                             v_mul_f32 v17, v11, v19
                                                             exp pos0 v16, v17, v18, v19 done
                                                             s_endpgm)",
        .pixel = attribute_zero(),
        .job = {{"registers", {{"PA_SU_SC_MODE_CNTL", 1 << 20}}}}}
      .expect([](u32 x, u32 y) {
        const double i = (x + 0.5) / kSide;
        const double j = (y + 0.5) / kSide;
        return x + y < 7 ? Pixel{i, j, 7 + i + 2 * j, 1} : kClear;
      });
}

TEST(Registers, ClampTheVertexIndexAfterItsOffset) {
  // 3, 5 and 15 become 4, 5 and 6, whose low bits pick big_triangle's corners.
  for (const auto& [arch, prefix] : {std::pair{Arch::Gfx700, "VGT"}, {Arch::Gfx1030, "GE"}}) {
    Scene{.arch = arch,
          .pixel = kOneToFour + "v_interp_mov_f32 v20, p0, attr0.z",
          .job = {{"base_vertex", 3},
                  {"indices", {{"address", kDataAddress}, {"bits", 32}}},
                  {"registers",
                   {{fmt::format("{}_MIN_VTX_INDX", prefix), 4},
                    {fmt::format("{}_MAX_VTX_INDX", prefix), 6}}}},
          .data = {0, 2, 12}}
        .expect(filled({7, 2, 0.5, 4}));
  }
}

TEST(Registers, AJobTakesItsCullingFromThem) {
  // The triangle shows its back.
  Scene{.pixel = kOneToFour, .job = {{"registers", {{"PA_SU_SC_MODE_CNTL", 2}}}}}.expect(
      filled(kClear));
}

TEST(Registers, FormatsWithAGapNumberExportsByTheirTargets) {
  const std::string second = kOneToFour + "exp mrt1 v20, v21, v22, v23 done vm\ns_endpgm";
  const std::string first = kOneToFour + "exp mrt0 v20, v21, v22, v23 done vm\ns_endpgm";
  const auto with = [](u32 formats, u32 mask) {
    return two_targets({{"SPI_SHADER_COL_FORMAT", formats}, {"CB_SHADER_MASK", mask}});
  };
  const std::vector<Picture> second_target{filled(kClear), filled({1, 2, 0.5, 4})};
  Scene{.pixel = second, .job = with(0x90, 0xf0)}.expect(second_target);
  Scene{.pixel = first, .job = with(0x09, 0xf0)}.expect(second_target);
  Scene{.pixel = second, .job = with(0x99, 0xf0)}.expect_refused("CB_SHADER_MASK");
  Scene{.pixel = second, .job = with(0x99, 0x0f)}.expect({filled(kClear), filled(kClear)});
}

TEST(Registers, AChannelOutsideTheShaderMaskTakesItsDefault) {
  Scene{.pixel = kOneToFour, .job = {{"registers", {{"CB_SHADER_MASK", 5}}}}}.expect(
      filled({1, 0, 0.5, 1}));
}

TEST(Registers, HalfFloatsSaturateInEachStageThatAsks) {
  const std::string overflow =
      "v_mov_b32 v20, 0x7bff\nv_add_f16 v20, v20, v20\nv_cvt_f32_f16 v20, v20\n"
      "v_min_f32 v20, 0x47800000, v20\n";
  const std::string show = "v_interp_mov_f32 v21, p0, attr0.x\nv_mov_b32 v22, 0\nv_mov_b32 v23, 0";
  const auto expect = [&](const char* name, u32 bit, Pixel pixel) {
    Scene{.arch = Arch::Gfx1030,
          .vertex = big_triangle() + overflow + "exp param0 v20, v20, v20, v20\ns_endpgm",
          .pixel = overflow + show,
          .job = {{"registers", {{name, 0xc0000 | 1U << bit}}}}}
        .expect(filled(pixel));
  };
  expect("SPI_SHADER_PGM_RSRC1_PS", 29, {65504, 65536, 0, 0});
  expect("SPI_SHADER_PGM_RSRC1_VS", 31, {65536, 65504, 0, 0});
}

TEST(Registers, GiveTheSizesThatTheCallerLeftOut) {
  constexpr std::array<std::byte, 8> kCode{};
  const auto launch = [&](Stage stage, std::vector<RegisterValue> registers) {
    return isa::describe_launch(
               {.arch = Arch::Gfx1030, .stage = stage, .code = kCode, .registers = registers})
        .value();
  };
  using enum Register;
  EXPECT_EQ(launch(Stage::Compute, {{ComputeDispatchInitiator, 0x8001}}).wave_size, 32U);
  EXPECT_EQ(launch(Stage::Pixel, {{SpiPsInControl, 0x8000}}).wave_size, 32U);
  EXPECT_EQ(launch(Stage::Vertex, {{VgtShaderStagesEn, 0x800000}}).wave_size, 32U);
  EXPECT_EQ(launch(Stage::Vertex, {{VgtShaderStagesEn, 0x402000}}).wave_size, 32U);
  EXPECT_EQ(launch(Stage::Vertex, {{VgtShaderStagesEn, 0x802000}}).wave_size, 64U);
  EXPECT_THAT(
      launch(Stage::Compute, {{ComputeNumThreadX, 8}, {ComputeNumThreadY, 4}}).workgroup_size,
      testing::ElementsAre(8, 4, 1));
  EXPECT_EQ(
      launch(Stage::Compute, {{ComputePgmRsrc2, 1}, {ComputeTmpringSize, 2 << 12}}).scratch_bytes,
      32U);
}

TEST(Registers, TheWave32BitDecidesHowMasksAreRead) {
  // In a wave of 64, the comparison would write s5 too.
  Scene{.arch = Arch::Gfx1030,
        .wave_size = 32,
        .pixel = kOneToFour + "s_mov_b32 s5, 2.0\nv_cmp_eq_u32 s4, v20, v21\nv_mov_b32 v20, s5",
        .job = {{"pixel", {{"wave", nullptr}}}, {"registers", {{"SPI_PS_IN_CONTROL", 0x8000}}}}}
      .expect(filled({2, 2, 0.5, 4}));
}

TEST(Registers, EachSampleMayBeGivenItsPixelsCentre) {
  // The depth is made 1/W, which is linear across the screen. Only sample 1 is kept.
  Scene scene{.vertex = big_triangle("") +
                        "v_mov_b32 v18, 1.0\n"
                        "exp pos0 v16, v17, v18, v19 done\ns_endpgm",
              .pixel = R"(v_mov_b32 v20, v2
                          v_mov_b32 v21, v3
                          v_mul_f32 v22, 0x42c80000, v4
                          v_mov_b32 v23, 0
                          v_bfe_u32 v5, v5, 8, 4
                          v_cmpx_eq_u32 vcc, 1, v5)",
              .job = {{"samples", 4}, {"registers", {{"SPI_PS_INPUT_ENA", 0x2701}}}}};
  const auto picture = [](bool reads_w) {
    return [reads_w](u32 x, u32 y) {
      const auto mean = [](double sample) { return (sample + 3 * kClear[0]) / 4; };
      const auto [i, j] = linear_weights(x + 0.5, y + 0.5);
      const double depth = 1 - i / 2 - j * 2 / 3;
      return Pixel{mean(x + 0.5), mean(y + 0.5), mean(100 * (reads_w ? 1 / depth : depth)),
                   mean(0)};
    };
  };
  scene.expect(picture(false));
  scene.job["registers"]["SPI_PS_INPUT_ENA"] = 0x2b01;
  scene.expect_interpreted_only(picture(true), "POS_FLOAT_LOCATION");
}

TEST(Registers, PositionsMayBeTheCentroids) {
  // The triangle's left edge is x = 0.75, so in the first column it covers only the second sample.
  Scene{.vertex = big_triangle("done").insert(big_triangle().find("v_add_f32 v19"),
                                              "v_add_f32 v12, 0x3f980000, v12\n") +
                  "s_endpgm",
        .pixel =
            "v_mov_b32 v20, v2\nv_mov_b32 v21, v3\nv_mov_b32 v22, v4\nv_mov_b32 v23, v5\n"
            "v_cmpx_gt_f32 vcc, 2.0, v2\nv_cmpx_gt_f32 vcc, 4.0, v3",
        .job = {{"samples", 4},
                {"registers", {{"SPI_PS_INPUT_ENA", 0xf02}, {"SPI_BARYC_CNTL", 0x10000}}}}}
      .expect([](u32 x, u32 y) {
        // Further on, a host that clips the triangle makes edges of its own.
        if (x >= 2 || y >= 4) return kClear;
        const double across = x == 0 ? 0.875 : x + 0.5;
        const double down = y + (x == 0 ? 0.375 : 0.5);
        const auto [i, j] = linear_weights(across - 4.75, down);
        Pixel pixel{across, down, 0.5, 1 / (1 - i / 2 - j * 2 / 3)};
        for (double& each : pixel) each = x == 0 ? (each + 3 * kClear[0]) / 4 : each;
        return pixel;
      });
}

TEST(Registers, EachSampleCannotBeGivenTheCentroid) {
  Scene{.pixel = "v_mov_b32 v20, v2",
        .job = {{"samples", 4},
                {"registers", {{"SPI_PS_INPUT_ENA", 0x101}, {"SPI_BARYC_CNTL", 0x10000}}}}}
      .expect_refused("POS_FLOAT_LOCATION");
}

TEST(Registers, ACentroidThatIsNotReadIsNotRefused) {
  Scene{.pixel = kOneToFour,
        .job = {{"samples", 4},
                {"registers", {{"SPI_PS_INPUT_ENA", 0x101}, {"SPI_BARYC_CNTL", 0x10000}}}}}
      .expect(filled({1, 2, 0.5, 4}));
}

TEST(Registers, TheStencilOperationsValueIsTheReferenceIfNoTestNeedsThat) {
  const auto code = assemble("exp mrtz off, v0, off, off done vm\ns_endpgm", Arch::Gfx700, 64);
  const auto compiled = [&](u32 depth_control, u32 operations) -> std::string {
    const RegisterValue registers[] = {{Register::SpiPsInputEna, 0x8000},
                                       {Register::DbShaderControl, 4},
                                       {Register::DbDepthControl, depth_control},
                                       {Register::DbStencilControl, operations}};
    std::string text;
    const auto analysis =
        analyse({.arch = Arch::Gfx700, .stage = Stage::Pixel, .code = code, .registers = registers},
                {.ir_listener = [&](std::string_view, std::string_view ir) { text = ir; }});
    return analysis ? text : analysis.error().message;
  };
  using testing::HasSubstr;
  EXPECT_THAT(compiled(0x701, 0x40), testing::ContainsRegex(" 8 (8 )?@.*to=stencil"));
  EXPECT_THAT(compiled(0x700, 0x40), Not(HasSubstr("stencil")));
  EXPECT_THAT(compiled(0x201, 0x70), Not(HasSubstr("stencil")));
  EXPECT_THAT(compiled(0x201, 0x40), HasSubstr("STENCIL_OP_VAL_EXPORT_ENABLE"));
  EXPECT_THAT(compiled(0x701, 0x50), HasSubstr("STENCIL_OP_VAL_EXPORT_ENABLE"));
}

TEST(Registers, EachSampleMayBeGivenItsOwnDepth) {
  Scene{.vertex = big_triangle("") +
                  "v_mov_b32 v18, 1.0\n"
                  "exp pos0 v16, v17, v18, v19 done\ns_endpgm",
        .pixel = R"(v_mul_f32 v20, 0x42c80000, v2
                    v_mov_b32 v21, 0
                    v_mov_b32 v22, 0
                    v_mov_b32 v23, 0
                    v_bfe_u32 v3, v3, 8, 4
                    v_cmpx_eq_u32 vcc, 1, v3)",
        .job = {{"samples", 4},
                {"registers", {{"SPI_PS_INPUT_ENA", 0x2401}, {"SPI_BARYC_CNTL", 0x20000}}}}}
      .expect([](u32 x, u32 y) {
        const auto mean = [](double sample) { return (sample + 3 * kClear[0]) / 4; };
        // Sample 1 of Vulkan's standard four.
        const auto [i, j] = linear_weights(x + 0.875, y + 0.375);
        return Pixel{mean(100 * (1 - i / 2 - j * 2 / 3)), mean(0), mean(0), mean(0)};
      });
}

TEST(Registers, ShapeAPointSprite) {
  // The size of 8 is limited to 4, and the attribute is (1 - t, s, 1, the parameter).
  Scene{.vertex = R"(v_mov_b32 v1, 0
                     v_mov_b32 v2, 1.0
                     v_mov_b32 v3, 0x41000000
                     exp pos0 v1, v1, v1, v2
                     exp pos1 v3, off, off, off done
                     exp param0 v3, v3, v3, v3
                     s_endpgm)",
        .pixel = attribute_zero(),
        .job = {{"count", 1},
                {"registers",
                 {{"VGT_PRIMITIVE_TYPE", 1},
                  {"PA_CL_VS_OUT_CNTL", 0x210000},
                  {"PA_SU_POINT_MINMAX", 32 << 16},
                  {"SPI_INTERP_CONTROL_0", 3 | 3 << 2 | 2 << 5 | 1 << 8 | 4 << 11 | 1 << 14},
                  {"SPI_PS_INPUT_CNTL_0", 0x20000}}}}}
      .expect([](u32 x, u32 y) {
        return x - 2 < 4 && y - 2 < 4 ? Pixel{1 - (y - 1.5) / 4, (x - 1.5) / 4, 1, 8} : kClear;
      });
}

TEST(Registers, EarlyTestsWriteDepthForAKillThatWasNotEnabled) {
  const auto scene = [](u32 control) {
    return Scene{.pixel = kOneToFour + "v_cmpx_eq_u32 vcc, v20, v21",
                 .job = {{"depth", {{"address", kDepthAddress}, {"clear", 1}}},
                         {"registers", {{"DB_SHADER_CONTROL", control}}}}};
  };
  scene(0x10).expect({filled(kClear), filled({0.5, 0, 0, 1})});
  scene(0x50).expect({filled(kClear), filled({1, 0, 0, 1})});
}

}  // namespace
}  // namespace relane::test
