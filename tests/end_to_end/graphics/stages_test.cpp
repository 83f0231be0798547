// The stages and shapes that no GLSL compiler makes, so that the round trip can't reach them.
#include <gmock/gmock.h>

#include "end_to_end/graphics/stage_drawings.hpp"

namespace relane::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Stages, AnyVertexMayBeARectanglesRightAngle) {
  std::vector<Vertex> vertices{{0, 1, 0}, {4, 1, 4}, {0, 3, 2}};
  do {
    EXPECT_EQ((Drawing{.topology = "rectangles", .vertices = vertices}.picture()),
              "0000 1234 2345 0000");
  } while (std::ranges::next_permutation(vertices).found);
}

TEST(Stages, ARectanglesFirstVertexProvokesBothHalves) {
  Drawing drawing{.topology = "rectangles",
                  .vertices = {{0, 1, 7}, {3, 1, 1}, {0, 4, 2}},
                  .registers = {{"SPI_PS_INPUT_CNTL_0", 0x400}}};
  EXPECT_EQ(drawing.picture(), "0000 7770 7770 7770");
}

TEST(Stages, ALineIsOnePixelWideAndMayBeClipped) {
  Drawing drawing{.topology = "lines",
                  .vertices = {{0, 0.25, 0.5}, {3, 0.25, 3.5}, {1.75, 2, 5}, {1.75, 999, 5}}};
  EXPECT_EQ(drawing.picture(), "1230 0000 0500 0500");
}

TEST(Stages, AStreamTakesWholePrimitivesWhileEveryBufferHasRoom) {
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
  Drawing drawing{.topology = "triangle_strip",
                  .vertices = {{0, 0, 1}, {0, 0, 2}, {0, 0, 3}, {0, 0, 4}, {0, 0, 5}},
                  .registers = {{"SPI_SHADER_PGM_RSRC2_VS", 0x1110},
                                {"VGT_STRMOUT_CONFIG", 1},
                                {"VGT_STRMOUT_BUFFER_CONFIG", 3},
                                {"VGT_STRMOUT_BUFFER_SIZE_0", Drawing::kOutputWords},
                                {"VGT_STRMOUT_VTX_STRIDE_0", 1},
                                {"VGT_STRMOUT_BUFFER_OFFSET_0", 1},
                                {"VGT_STRMOUT_BUFFER_SIZE_1", 17},
                                {"VGT_STRMOUT_VTX_STRIDE_1", 2}},
                  .stages = {{"vertex", shader}}};
  const Drawing::Outcome outcome = drawing.run();
  EXPECT_THAT(outcome.output, ElementsAre(0, 1, 2, 3, 2, 4, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_THAT(outcome.last_report.streams[0], testing::Optional(testing::FieldsAre(3, 2)));
}

TEST(Stages, ADomainShaderOnChipReadsTheHullShadersLds) {
  EXPECT_EQ(on_chip_squares("s_mov_b32 s9, s8").picture(), "2244 2664 0660 0000");
}

TEST(Stages, ARingLeavesGuestMemoryAloneHoweverItsOffsetTravels) {
  for (const char* text : {"s_add_u32 s9, s8, 0", "v_add_i32 v1, vcc, s8, v1",
                           "v_writelane_b32 v9, s8, 40\nv_readlane_b32 s9, v9, 40",
                           R"(v_writelane_b32 v9, s8, 40
    again:
      v_readlane_b32 s9, v9, 3
      s_add_u32 s9, s9, 4
      v_writelane_b32 v9, s9, 3
      s_cmp_lt_u32 s9, 12
      s_cbranch_scc1 again
      s_mov_b32 s10, s9
      s_mov_b32 s11, 0
      s_load_dword s10, s[10:11], 0
      v_readlane_b32 s9, v9, 40)"}) {
    const Drawing::Outcome outcome = on_chip_squares(text).run();
    EXPECT_EQ(outcome.picture, "2244 2664 0660 0000") << text;
    EXPECT_THAT(outcome.output, testing::Each(0)) << text;
  }
}

TEST(Stages, AStoreWithoutTheRingsOffsetIsAnOrdinaryOne) {
  const Drawing::Outcome outcome =
      on_chip_squares("v_writelane_b32 v9, s8, 40\nv_readlane_b32 s9, v9, 41").run();
  EXPECT_EQ(outcome.picture, "0000 0000 0000 0000");
  EXPECT_THAT(std::span(outcome.output).first(2), ElementsAre(2, 1));
}

TEST(Stages, AFusedShaderJumpsToItsSecondHalf) {
  EXPECT_EQ(fused_rectangles().picture(), "1100 0000 0022 0000");
}

TEST(Stages, ThePartsMustBeTheEnabledStages) {
  Drawing lacking = on_chip_squares("");
  lacking.stages.erase("hull");
  EXPECT_THAT(lacking.refusal(), HasSubstr("VGT_SHADER_STAGES_EN"));
  EXPECT_THAT((Drawing{.topology = "patches", .vertices = {{}}}.refusal()),
              HasSubstr("tessellation"));
}

TEST(Stages, AGeometryShaderSeesEachTopologysVertices) {
  // Vertex n lies in pixel n. It shows one more than the last primitive that has it at this corner.
  const std::tuple<const char*, u32, const char*> cases[] = {
      {"line_loop", 1, "8123 4567 0000 0000"},
      {"line_strip_adjacency", 3, "0001 2345 0000 0000"},
      {"triangle_fan", 2, "6000 0000 0000 0000"},
      {"triangle_strip", 1, "0103 0506 0000 0000"},
      {"triangle_strip_adjacency", 3, "0000 0012 0000 0000"},
      {"quads", 2, "0011 0022 0000 0000"},
      {"quad_strip", 2, "0011 2233 0000 0000"},
      {"polygon", 2, "0011 1111 0000 0000"}};
  for (const auto& [topology, corner, picture] : cases) {
    Drawing drawing = emitting_corner(corner, 1);
    drawing.topology = topology;
    drawing.job["count"] = 8;
    const Drawing::Outcome outcome = drawing.run();
    EXPECT_EQ(outcome.picture, picture) << topology;
    EXPECT_THAT(outcome.routes, Contains(Route::Compute)) << topology;
  }
}

TEST(Stages, EveryRouteTakesIndicesAnOffsetAndInstances) {
  Drawing drawing = emitting_corner(1, 2);
  drawing.topology = "lines";
  drawing.indices = {0, 9, 0, 2, 0, 4, 7};
  drawing.job = {{"base_vertex", 1}, {"instances", 2}};
  const Drawing::Outcome outcome = drawing.run();
  EXPECT_EQ(outcome.picture, "0003 0500 0010 0000");
  EXPECT_THAT(outcome.routes, ElementsAre(Route::Fast, Route::Compute));
}

TEST(Stages, AnIndexRestartsStripsOnEveryRoute) {
  constexpr u16 kEnd = 0xffff;
  const std::tuple<const char*, u32, const char*> cases[] = {
      {"triangle_strip", 1, "0102 0030 0405 0000"},
      {"triangle_fan", 2, "2000 0300 0000 0000"},
      {"line_loop", 1, "4123 0756 0000 0000"},
      {"quad_strip", 2, "0011 0000 0000 0000"}};
  for (const auto& [topology, corner, picture] : cases) {
    Drawing drawing = emitting_corner(corner, 1);
    drawing.topology = topology;
    drawing.registers["VGT_MULTI_PRIM_IB_RESET_EN"] = 1;
    drawing.indices = {kEnd, 0, 1, 2, 3, kEnd, kEnd, 4, kEnd, 5, 6, 7};
    if (drawing.topology == "triangle_strip")
      drawing.indices.insert(drawing.indices.end(), {kEnd, 8, 9, 10, 11, kEnd});
    EXPECT_EQ(drawing.picture(), picture) << topology;
  }
}

TEST(Stages, AnyIndexMayRestartAnyTopology) {
  Drawing patches = on_chip_squares("s_mov_b32 s9, s8");
  Drawing lines{.topology = "lines",
                .vertices = {{0, 0.5, 1}, {}, {4, 0.5, 1}, {0, 2.5, 2}, {4, 2.5, 2}}};
  for (Drawing* drawing : {&patches, &lines})
    drawing->registers.update(
        {{"VGT_MULTI_PRIM_IB_RESET_EN", 1}, {"VGT_MULTI_PRIM_IB_RESET_INDX", 1}});
  patches.indices = {0, 1, 2};
  EXPECT_EQ(patches.picture(), "2200 2660 0660 0000");
  // More indices than the scan has threads.
  lines.indices = {0, 2};
  for (u32 strip = 0; strip < 300; ++strip) lines.indices.insert(lines.indices.end(), {0, 1});
  lines.indices.insert(lines.indices.end(), {3, 4});
  EXPECT_EQ(lines.picture(), "1111 0000 2222 0000");
}

TEST(Stages, QuadsNeedNoStageFromTheCaller) {
  const Drawing drawing{.topology = "quads",
                        .vertices = {{0, 0, 0.5},
                                     {3, 0, 3.5},
                                     {3, 2, 3.5},
                                     {0, 2, 0.5},
                                     {2, 1, 7},
                                     {4, 1, 7},
                                     {4, 4, 7},
                                     {2, 4, 7}}};
  EXPECT_EQ(drawing.picture(), "1230 1277 0077 0077");
}

TEST(Stages, AVertexShaderIsToldItsPrimitive) {
  const Drawing drawing{
      .topology = "lines",
      .vertices = {{0, 0.5}, {4, 0.5}, {0, 1.5}, {4, 1.5}, {0, 3.5}, {4, 3.5}},
      .registers = {{"VGT_PRIMITIVEID_EN", 1}},
      .stages = {{"vertex", fmt::format("{}v_cvt_f32_u32 v6, v2{}", kFetch, kExportVertex)}}};
  EXPECT_EQ(drawing.picture(), "0000 1111 0000 2222");
}

TEST(Stages, APrimitiveIdThatIsNotReadCostsNothing) {
  const Drawing::Outcome outcome = Drawing{
      .topology = "lines",
      .vertices = {{0, 1.5, 3}, {4, 1.5, 3}},
      .registers = {
          {"VGT_PRIMITIVEID_EN", 1}}}.run();
  EXPECT_EQ(outcome.picture, "0000 3333 0000 0000");
  EXPECT_THAT(outcome.routes, ElementsAre(Route::Fast));
}

TEST(Stages, RingsThatContradictTheCodeAreNamed) {
  for (const char* name : {"VGT_ESGS_RING_ITEMSIZE", "VGT_GSVS_RING_ITEMSIZE"}) {
    Drawing drawing = emitting_corner(0);
    drawing.registers[name] = 2;
    EXPECT_THAT(drawing.refusal(), HasSubstr(name));
  }
}

TEST(Stages, ImpossibleTessellationIsNamed) {
  const std::pair<const char*, u32> cases[] = {{"VGT_LS_HS_CONFIG", 0x4100},
                                               {"VGT_LS_HS_CONFIG", 0x6102},
                                               {"VGT_TF_PARAM", 0x43},
                                               {"VGT_TF_PARAM", 0x22}};
  for (const auto& [name, value] : cases) {
    Drawing drawing = on_chip_squares("s_mov_b32 s9, s8");
    drawing.registers[name] = value;
    EXPECT_THAT(drawing.refusal(), HasSubstr(name)) << value;
  }
}

}  // namespace
}  // namespace relane::test
