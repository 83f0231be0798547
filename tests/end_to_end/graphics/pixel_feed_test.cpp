// Weights and the vertices' own values on a host without barycentrics, after each route.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "end_to_end/graphics/stage_drawings.hpp"
#include "harness/assemble.hpp"
#include "relane/program.hpp"

namespace relane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The values at the first, second and third corner, as three digits.
const std::string kCornerDigits = R"(
    v_interp_mov_f32 v3, p0, attr0.x
    v_interp_mov_f32 v2, p20, attr0.x
    v_interp_mov_f32 v4, p10, attr0.x
    v_mul_f32 v4, 10.0, v4
    v_add_f32 v2, v2, v4
    v_mul_f32 v3, 111.0, v3
    v_add_f32 v2, v2, v3)";
/// 1, and then the second and third corner's weights in eighths.
const std::string kWeightDigits = R"(
    v_mov_b32 v2, 100.0
    v_mul_f32 v0, 80.0, v0
    v_add_f32 v2, v2, v0
    v_mul_f32 v1, 8.0, v1
    v_add_f32 v2, v2, v1)";
const std::string kInterpolateByHand = R"(
    v_interp_mov_f32 v2, p0, attr0.x
    v_interp_mov_f32 v3, p10, attr0.x
    v_interp_mov_f32 v4, p20, attr0.x
    v_mac_f32 v2, v0, v3
    v_mac_f32 v2, v1, v4)";

std::string picture_with(Drawing drawing, const std::string& pixel) {
  drawing.pixel = pixel;
  return drawing.picture();
}

/// Puts `code` before the stage's exports, where x, y and the value are in v[4:6].
void before_exports(std::string& stage, const std::string& code) {
  stage.insert(stage.find(kExportVertex), "\n" + code);
}

const std::vector<Vertex> kSquare{{0, 0, 1}, {4, 0, 2}, {0, 4, 3}, {4, 4, 4}};

TEST(PixelFeed, AListTakesAGeneratedStageOrElseTheExactRoute) {
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    Drawing drawing{.arch = arch, .vertices = kSquare, .indices = {0, 1, 2, 3, 2, 1}};
    drawing.pixel = kCornerDigits;
    const Drawing::Outcome outcome = drawing.run();
    EXPECT_EQ(outcome.picture, "123123123432 123123432432 123432432432 432432432432");
    EXPECT_THAT(outcome.routes, ElementsAre(Route::Fast, Route::Compute));
    EXPECT_EQ(picture_with(drawing, kWeightDigits),
              "111131151117 113133135115 115153133113 171151131111");
  }
}

TEST(PixelFeed, StripsAndFansKeepTheirCornersInOrder) {
  const Drawing strip{.topology = "triangle_strip", .vertices = kSquare};
  EXPECT_EQ(picture_with(strip, kCornerDigits),
            "123123123243 123123243243 123243243243 243243243243");
  const Drawing fan{.topology = "triangle_fan", .vertices = kSquare, .indices = {1, 3, 2, 0}};
  EXPECT_EQ(picture_with(fan, kCornerDigits),
            "312312312432 312312432432 312432432432 432432432432");
}

TEST(PixelFeed, WeightsAloneNeedNoComputePass) {
  const Drawing::Outcome outcome =
      Drawing{.topology = "triangle_strip", .vertices = kSquare, .pixel = kWeightDigits}.run();
  EXPECT_EQ(outcome.picture, "111131151101 113133103121 115105123141 107125143161");
  EXPECT_EQ(outcome.last_report.program.passes.size(), 1U);
}

TEST(PixelFeed, ALinesLastVertexStandsForTheThird) {
  const Drawing lines{.topology = "lines",
                      .vertices = {{0, 0.5, 1}, {4, 0.5, 2}, {4, 2.5, 5}, {0, 2.5, 3}}};
  EXPECT_EQ(picture_with(lines, kCornerDigits), "122122122122 0000 533533533533 0000");
  EXPECT_EQ(picture_with(lines, kWeightDigits), "110130150170 0000 170150130110 0000");
}

TEST(PixelFeed, APointNeedsNoFurtherStage) {
  const Drawing::Outcome outcome =
      Drawing{
          .topology = "points", .vertices = {{0.5, 0.5, 2}, {3.5, 1.5, 7}}, .pixel = kCornerDigits}
          .run();
  EXPECT_EQ(outcome.picture, "222000 000777 0000 0000");
  EXPECT_EQ(outcome.last_report.program.shaders.size(), 2U);
}

TEST(PixelFeed, BothHalvesOfARectangleHaveItsThreeVertices) {
  const Drawing drawing{.topology = "rectangles", .vertices = {{0, 0, 1}, {4, 0, 2}, {0, 4, 3}}};
  EXPECT_EQ(picture_with(drawing, kCornerDigits),
            "123123123123 123123123123 123123123123 123123123123");
  EXPECT_EQ(picture_with(drawing, kWeightDigits),
            "111131151171 113133153173 115135155175 117137157177");
}

TEST(PixelFeed, FollowsTessellation) {
  Drawing drawing = on_chip_squares("s_mov_b32 s9, s8");
  before_exports(drawing.stages["domain"], "v_add_f32 v6, v6, v4\nv_sub_f32 v6, v6, v5");
  EXPECT_EQ(picture_with(drawing, kInterpolateByHand), "2367 1676 0560 0000");
}

TEST(PixelFeed, FollowsAGeometryShader) {
  Drawing drawing = reversing_triangles();
  drawing.vertices = kSquare;
  drawing.indices = {2, 1, 0, 1, 2, 3};
  EXPECT_EQ(picture_with(drawing, kCornerDigits),
            "123123123432 123123432432 123432432432 432432432432");
  EXPECT_EQ(picture_with(drawing, kWeightDigits),
            "111131151117 113133135115 115153133113 171151131111");
}

TEST(PixelFeed, FollowsAnNggWorkgroup) {
  // A corner's value is its point's, plus its number.
  Drawing drawing = fused_rectangles();
  before_exports(drawing.back_half, "v_add_f32 v6, v6, v2\nv_add_f32 v6, v6, v3");
  EXPECT_EQ(picture_with(drawing, kCornerDigits), "12312300 0000 00234234 0000");
  drawing.registers["VGT_GS_OUT_PRIM_TYPE"] = 2;
  EXPECT_EQ(picture_with(drawing, kCornerDigits), "123000 0000 002340 0000");
}

TEST(PixelFeed, ASecondWayOfReadingKeepsEveryRoute) {
  const std::string smooth_and_flat = R"(
      v_interp_p1_f32 v2, v0, attr0.x
      v_interp_p2_f32 v2, v1, attr0.x
      v_interp_mov_f32 v3, p0, attr0.x
      v_mac_f32 v2, 10.0, v3)";
  Drawing plain{.vertices = {{0, 0, 1}, {8, 0, 9}, {0, 8, 9}}, .pixel = smooth_and_flat};
  Drawing emitted = reversing_triangles();
  emitted.vertices = {plain.vertices.rbegin(), plain.vertices.rend()};
  emitted.pixel = smooth_and_flat;
  for (const Drawing* drawing : {&plain, &emitted}) {
    const Drawing::Outcome outcome = drawing->run();
    EXPECT_EQ(outcome.picture, "12131415 13141516 14151617 15161718");
    EXPECT_THAT(outcome.routes, testing::Contains(Route::Fast));
  }
}

/// A vertex shader that exports every parameter, and a pixel shader.
class Pair {
 public:
  explicit Pair(const std::string& pixel)
      : pixel_(assemble(pixel + "\nexp mrt0 v2, v2, v2, v2 done vm\ns_endpgm", Arch::Gfx700, 64)) {
    std::string vertex = "exp pos0 v0, v0, v0, v0 done\n";
    for (u32 each = 0; each < 32; ++each)
      vertex += fmt::format("exp param{} v0, v0, v0, v0\n", each);
    vertex_ = assemble(vertex + "s_endpgm", Arch::Gfx700, 64);
  }

  Shader pixel() const { return {.stage = Stage::Pixel, .code = pixel_}; }

  Result<std::vector<Module>> compile(const AnalyseOptions& analysed, const Host& host,
                                      u32 topology = 4) const {
    const RegisterValue registers[] = {{Register::VgtPrimitiveType, topology}};
    const Shader parts[] = {{.stage = Stage::Vertex, .code = vertex_, .registers = registers},
                            pixel()};
    return analyse_program(parts, analysed).and_then([&](const Program& program) {
      std::vector<VariantKey> keys;
      std::vector<EmitOptions> options;
      for (const Analysis& each : program.shaders) {
        const auto index = static_cast<u32>(keys.size());
        keys.push_back(each.default_key());
        options.push_back({.host = host, .layout = {.set = index, .push_constant_bytes = 0}});
      }
      return emit_program(program.shaders, keys, options);
    });
  }

 private:
  runner::ByteVector vertex_;
  runner::ByteVector pixel_;
};

Host with_barycentrics() {
  Host host;
  host.features.add(Feature::Barycentrics);
  return host;
}

TEST(PixelFeed, IsOnlyForShadersAndHostsThatNeedIt) {
  const Pair ordinary("v_interp_p1_f32 v2, v0, attr5.x\nv_interp_p2_f32 v2, v1, attr5.x");
  for (const bool keep_waves : {false, true}) {
    const auto modules = ordinary.compile({.keep_waves = keep_waves}, {});
    ASSERT_TRUE(modules) << describe(modules.error());
    ASSERT_EQ(modules->size(), 2U);
    EXPECT_EQ(modules->front().stage.output_locations, ~0U);
    EXPECT_EQ(modules->back().stage.input_locations, 1U << 5);
  }
  const Host host = with_barycentrics();
  const auto modules = Pair(kInterpolateByHand).compile({.features = host.features}, host);
  ASSERT_TRUE(modules) << describe(modules.error());
  ASSERT_EQ(modules->size(), 2U);
  EXPECT_TRUE(modules->back().features.has(Feature::Barycentrics));
}

TEST(PixelFeed, ASecondWayOfReadingTakesOneLocationAndNoTopology) {
  const auto modules = Pair(R"(v_interp_p1_f32 v2, v0, attr5.x
                               v_interp_p2_f32 v2, v1, attr5.x
                               v_interp_mov_f32 v3, p0, attr5.x
                               v_add_f32 v2, v2, v3)")
                           .compile({}, {}, 0);
  ASSERT_TRUE(modules) << describe(modules.error());
  ASSERT_EQ(modules->size(), 2U);
  EXPECT_EQ(modules->front().stage.output_locations, 3U);
  EXPECT_EQ(modules->back().stage.input_locations, 3U);
}

TEST(PixelFeed, APixelShaderAloneStillTakesTheHostsBarycentrics) {
  const Pair pair(kInterpolateByHand);
  const auto analysis = analyse(pair.pixel());
  ASSERT_TRUE(analysis);
  EXPECT_TRUE(emit(*analysis, analysis->default_key(), {.host = with_barycentrics()}));
  const auto refused = emit(*analysis, analysis->default_key(), {});
  ASSERT_FALSE(refused);
  EXPECT_EQ(refused.error().kind, ErrorKind::MissingFeature);
}

TEST(PixelFeed, AStaleWeightCountsOnlyWhereItsQuadCanSeeIt) {
  // v0 and v1 keep their weights in the lanes that are off, and a sample takes their derivatives.
  const auto needs_barycentrics = [](const char* lanes, bool keep_waves) {
    const Pair pair(fmt::format(R"(s_mov_b64 s[20:21], exec
                          s_wqm_b64 exec, exec
                          v_interp_p1_f32 v2, v0, attr0.x
                          v_interp_p2_f32 v2, v1, attr0.x
                          v_cmp_gt_f32 vcc, 3.0, v2
                          s_and_b64 s[20:21], s[20:21], vcc
                          {} exec, s[20:21]
                          v_mul_f32 v0, v2, v2
                          v_mov_b32 v1, 0
                          image_sample v2, v[0:1], s[0:7], s[8:11] dmask:1
                          s_mov_b64 exec, s[20:21])",
                                lanes));
    const Analysis analysis = analyse(pair.pixel(), {.keep_waves = keep_waves}).value();
    const auto module = emit(analysis, analysis.default_key(), {.host = with_barycentrics()});
    return module.value().features.has(Feature::Barycentrics);
  };
  for (const bool keep_waves : {false, true}) {
    EXPECT_FALSE(needs_barycentrics("s_wqm_b64", keep_waves));
    EXPECT_TRUE(needs_barycentrics("s_mov_b64", keep_waves));
  }
}

TEST(PixelFeed, WhatRulesItOutMattersOnlyToAHostWithoutBarycentrics) {
  // Each channel takes three components.
  const auto reading = [](u32 channels) {
    std::string code = "v_cvt_f32_u32 v2, s0\n";
    for (u32 each = 0; each < channels; ++each) {
      code += fmt::format(
          "v_interp_p1_f32 v3, v2, attr{0}.{1}\nv_interp_p2_f32 v3, v2, attr{0}.{1}\n"
          "v_add_f32 v2, v2, v3\n",
          each / 4, "xyzw"[each % 4]);
    }
    return Pair(code);
  };
  EXPECT_TRUE(reading(42).compile({}, {}));
  const auto too_many = reading(43).compile({}, {});
  ASSERT_FALSE(too_many);
  EXPECT_EQ(too_many.error().kind, ErrorKind::LimitExceeded);
  EXPECT_THAT(too_many.error().message, HasSubstr("32 locations"));
  EXPECT_THAT(too_many.error().instruction, HasSubstr("attr10.z"));
  EXPECT_TRUE(reading(43).compile({}, with_barycentrics()));

  const auto shapeless = reading(1).compile({}, {}, 0);
  ASSERT_FALSE(shapeless);
  EXPECT_THAT(shapeless.error().message, HasSubstr("VGT_PRIMITIVE_TYPE"));
  EXPECT_TRUE(reading(1).compile({}, with_barycentrics(), 0));
}

}  // namespace
}  // namespace relane::test
