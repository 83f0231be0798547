#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>

#include "end_to_end/graphics/scene.hpp"

namespace relane::test {
namespace {

nlohmann::json target(u32 index, std::string_view format = "32_32_32_32_float") {
  return {{"address", target_address(index)}, {"format", format}, {"clear", {9, 9, 9, 9}}};
}

Picture all(Pixel pixel) {
  return [pixel](u32, u32) { return pixel; };
}

/// v[20:23] are 1, 2, 4 and a half.
const std::string kFourNumbers =
    "v_mov_b32 v20, 1.0\nv_mov_b32 v21, 2.0\nv_mov_b32 v22, 4.0\nv_mov_b32 v23, 0.5\n";

TEST(PixelOutputs, UnpacksEveryExportFormat) {
  struct Case {
    Arch arch;
    u32 format;
    std::string_view operands;
    std::string_view target;
    Pixel expected;
  };
  constexpr std::string_view kPairs = "v4, v4, v5, v5 compr";
  constexpr std::string_view kFloats = "32_32_32_32_float";
  const Case cases[] = {
      {Arch::Gfx700, 0, "v20, v21, v22, v23", kFloats, kClear},
      {Arch::Gfx700, 1, "v20, off, off, off", kFloats, {1, 0, 0, 1}},
      {Arch::Gfx700, 2, "v20, v21, off, off", kFloats, {1, 2, 0, 1}},
      {Arch::Gfx700, 3, "v20, off, off, v23", kFloats, {1, 0, 0, 0.5}},
      {Arch::Gfx1030, 3, "v20, v22, off, off", kFloats, {1, 0, 0, 4}},
      {Arch::Gfx700, 4, kPairs, kFloats, {1, -2, 0, 0.5}},
      {Arch::Gfx700,
       5,
       kPairs,
       kFloats,
       {0x3c00 / 65535.0, 0xc000 / 65535.0, 0x8000 / 65535.0, 0x3800 / 65535.0}},
      {Arch::Gfx700,
       6,
       kPairs,
       kFloats,
       {0x3c00 / 32767.0, -0x4000 / 32767.0, -1, 0x3800 / 32767.0}},
      {Arch::Gfx700, 7, kPairs, "16_16_16_16_uint", {0x3c00, 0xc000, 0x8000, 0x3800}},
      {Arch::Gfx1030, 8, kPairs, "16_16_16_16_sint", {0x3c00, -0x4000, -0x8000, 0x3800}},
      {Arch::Gfx700,
       9,
       "v4, v5, v4, v5",
       "32_32_32_32_uint",
       {0xc0003c00, 0x38008000, 0xc0003c00, 0x38008000}},
      {Arch::Gfx700, 1, "v4, off, off, off", "32_32_32_32_sint", {-0x3fffc400, 0, 0, 1}},
  };
  for (const Case& each : cases) {
    SCOPED_TRACE(fmt::format("format {} into {}", each.format, each.target));
    const size_t flags = std::min(each.operands.find(" compr"), each.operands.size());
    Scene{
        .arch = each.arch,
        .pixel = fmt::format(
            "{}v_mov_b32 v4, 0xc0003c00\nv_mov_b32 v5, 0x38008000\nexp mrt0 {} done{} vm\ns_endpgm",
            kFourNumbers, each.operands.substr(0, flags), each.operands.substr(flags)),
        .job = {{"targets", {target(0, each.target)}},
                {"registers", {{"SPI_SHADER_COL_FORMAT", each.format}}}}}
        .expect({all(each.expected)}, 1e-6);
  }
}

TEST(PixelOutputs, SwizzlesForTheHostsFormat) {
  Scene{.pixel = kFourNumbers, .swizzle = {{3, 2, 0, 1}}}.expect(all({0.5, 4, 1, 2}));
}

TEST(PixelOutputs, ExportsSkipTheTargetsThatAreMaskedOff) {
  Scene{.pixel = kFourNumbers +
                 "exp mrt0 v20, v21, v22, v23 vm\nexp mrt1 v23, v22, off, off done\ns_endpgm",
        .job = {{"targets", {target(0), target(1), target(2)}},
                {"registers", {{"CB_SHADER_MASK", 0x30f}, {"SPI_SHADER_COL_FORMAT", 0x29}}}}}
      .expect({all({1, 2, 4, 0.5}), all(kClear), all({0.5, 4, 0, 1})});
}

TEST(PixelOutputs, BlendsTwoSources) {
  // The first source, plus the target times the second.
  Scene{.pixel = kFourNumbers +
                 "exp mrt0 v20, v21, v22, v23\nexp mrt1 v23, v22, v21, v20 done vm\ns_endpgm",
        .job = {{"registers", {{"CB_BLEND0_CONTROL", 0x40000f01}}}}}
      .expect(all({1 + 9 * 0.5, 2 + 9 * 4, 4 + 9 * 2, 0.5 + 9 * 1}));
}

TEST(PixelOutputs, ExportedDepthIsTestedAndWritten) {
  Scene{.pixel = kFourNumbers + "v_mul_f32 v2, 0x3e000000, v2\nexp mrtz v2, off, off, off",
        .job =
            {{"depth", {{"address", kDepthAddress}, {"clear", 0.25}, {"compare", "greater"}}},
             {"registers",
              {{"SPI_PS_INPUT_ENA", 0x102}, {"DB_SHADER_CONTROL", 1}, {"SPI_SHADER_Z_FORMAT", 1}}}}}
      .expect({[](u32 x, u32) { return x >= 2 ? Pixel{1, 2, 4, 0.5} : kClear; },
               [](u32 x, u32) { return Pixel{x >= 2 ? (x + 0.5) / 8 : 0.25, 0, 0, 1}; }});
}

TEST(PixelOutputs, SampleMaskIsBlueInBothFormats) {
  for (const auto& [format, operands] :
       {std::pair{9, "off, off, v2, off"}, {7, "off, off, v2, v2 compr"}}) {
    Scene{.pixel = fmt::format("{}v_cvt_u32_f32 v2, v2\nexp mrtz {}", kFourNumbers, operands),
          .job = {{"samples", 4},
                  {"registers",
                   {{"SPI_PS_INPUT_ENA", 0x102},
                    {"DB_SHADER_CONTROL", 0x100},
                    {"SPI_SHADER_Z_FORMAT", format}}}}}
        .expect([](u32 x, u32) {
          const double kept = std::popcount(x) / 4.0;
          return Pixel{9 - 8 * kept, 9 - 7 * kept, 9 - 5 * kept, 9 - 8.5 * kept};
        });
  }
}

TEST(PixelOutputs, StencilNeedsItsExtension) {
  Scene{.pixel = kFourNumbers + "exp mrtz off, v20, off, off",
        .job = {{"registers", {{"DB_SHADER_CONTROL", 2}, {"SPI_SHADER_Z_FORMAT", 2}}}}}
      .expect_with(Feature::StencilExport, all({1, 2, 4, 0.5}));
}

TEST(PixelOutputs, KilledPixelsStillHelpTheirQuad) {
  // Odd columns die. The rest then take x * x from the right-hand neighbour, and y from below.
  Scene{.pixel = kFourNumbers + R"(
          s_mov_b64 s[20:21], exec
          s_wqm_b64 exec, exec
          v_cvt_u32_f32 v4, v2
          v_and_b32 v4, 1, v4
          v_cmp_eq_u32 vcc, 1, v4
          s_andn2_b64 s[20:21], s[20:21], vcc
          s_cbranch_scc0 none_left
          s_wqm_b64 exec, s[20:21]
          v_mul_f32 v4, v2, v2
          ds_swizzle_b32 v20, v4 offset:0x80f5
          ds_swizzle_b32 v21, v3 offset:0x80ee
          s_mov_b64 exec, s[20:21]
          exp mrt0 v20, v21, v22, v23 done vm
          s_endpgm
        none_left:
          s_mov_b64 exec, 0
          exp null off, off, off, off done vm
          s_endpgm)",
        .job = {{"registers", {{"SPI_PS_INPUT_ENA", 0x302}, {"DB_SHADER_CONTROL", 0x40}}}}}
      .expect([](u32 x, u32 y) {
        return x % 2 == 1 ? kClear : Pixel{(x + 1.5) * (x + 1.5), (y | 1) + 0.5, 4, 0.5};
      });
}

TEST(PixelOutputs, TheLastExportWithVmSaysWhichPixelsAreValid) {
  const auto scene = [](const char* before) {
    return Scene{
        .pixel = fmt::format("s_mov_b64 s[10:11], exec\n{}\ns_mov_b64 exec, s[10:11]\n"
                             "exp mrt0 v2, v2, v2, v2 done\ns_endpgm",
                             before),
        .job = {{"pixel", {{"user_data", {1}}}}, {"registers", {{"SPI_PS_INPUT_ENA", 0x102}}}}};
  };
  const auto from = [](u32 first) {
    return
        [=](u32 x, u32) { return x < first ? kClear : Pixel{x + 0.5, x + 0.5, x + 0.5, x + 0.5}; };
  };
  scene("").expect(from(0));
  Scene branches = scene(R"(s_cmp_eq_u32 s0, 0
                            s_cbranch_scc1 skip
                            v_cmpx_lt_f32 vcc, 1.0, v2
                            exp null off, off, off, off vm
                          skip:)");
  branches.expect(from(1));
  branches.job["pixel"]["user_data"] = {0};
  branches.expect(from(0));
  // Each trip drops one more column, and only the first three export.
  Scene loops = scene(R"(s_mov_b32 s2, 0
                       again:
                         s_add_u32 s2, s2, 1
                         v_cvt_f32_u32 v3, s2
                         v_cmpx_lt_f32 vcc, v3, v2
                         s_cmp_gt_u32 s2, 3
                         s_cbranch_scc1 skip
                         exp null off, off, off, off vm
                       skip:
                         s_cmp_lt_u32 s2, s0
                         s_cbranch_scc1 again)");
  for (const u32 trips : {1U, 2U, 5U}) {
    loops.job["pixel"]["user_data"] = {trips};
    loops.expect(from(std::min(trips, 3U)));
  }
}

TEST(PixelOutputs, RefusesExportsThatMakeNoSense) {
  Scene{.pixel = "exp pos0 v0, v0, v0, v0"}.expect_refused("no such export");
  Scene{.pixel = "exp mrt0 v0, v0, v1, v1 compr"}.expect_refused("compress");
  Scene{.job = {{"registers", {{"SPI_SHADER_COL_FORMAT", 4}}}}}.expect_refused("compress");
  Scene{.job = {{"registers", {{"SPI_SHADER_COL_FORMAT", 10}}}}}.expect_refused(
      "unknown export format");
}

}  // namespace
}  // namespace relane::test
