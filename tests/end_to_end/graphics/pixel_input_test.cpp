#include <fmt/core.h>
#include <gtest/gtest.h>

#include "end_to_end/graphics/scene.hpp"

namespace relane::test {
namespace {

/// Interpolates a channel into a VGPR, with the weights in `i` and the next VGPR.
std::string interpolate(u32 result, u32 i, std::string_view channel) {
  return fmt::format("v_interp_p1_f32 v{0}, v{1}, {3}\nv_interp_p2_f32 v{0}, v{2}, {3}\n", result,
                     i, i + 1, channel);
}

nlohmann::json with_registers(const nlohmann::json& registers) {
  return {{"registers", registers}};
}

/// Parameter 1 is a copy of parameter 0.
const std::string kTwoParameters =
    big_triangle() + corner_parameter() + "exp param1 v10, v11, v14, v15\ns_endpgm";

Pixel both_weights(double x, double y) {
  const auto [i, j] = perspective_weights(x, y);
  const auto [linear_i, linear_j] = linear_weights(x, y);
  return {i, j, linear_i, linear_j};
}

/// A quarter of the usual triangle, since lavapipe 22.3 spoils linear inputs when it clips.
const std::string kUnclipped = big_triangle("") + corner_parameter() + R"(
    exp param1 v10, v11, v14, v15
    v_fma_f32 v10, v10, 2.0, -1.0
    v_fma_f32 v11, v11, 2.0, -1.0
    v_mul_f32 v16, v10, v19
    v_mul_f32 v17, v11, v19
    exp pos0 v16, v17, v18, v19 done
    s_endpgm)";

Pixel both_unclipped_weights(u32 x, u32 y) {
  return x + y < 7 ? both_weights(4 * x + 2 - kSide / 2.0, 4 * y + 2 - kSide / 2.0) : kClear;
}

TEST(PixelInputs, InterpolatesWithAndWithoutPerspective) {
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1030}) {
    Scene{.arch = arch,
          .vertex = kUnclipped,
          .pixel = interpolate(20, 0, "attr0.x") + interpolate(21, 0, "attr0.y") +
                   interpolate(22, 2, "attr1.x") + interpolate(23, 2, "attr1.y"),
          .job = with_registers({{"SPI_PS_INPUT_ENA", 0x22}})}
        .expect(both_unclipped_weights);
  }
}

TEST(PixelInputs, OneParameterMayBeReadInTwoWays) {
  Scene{.vertex = kUnclipped,
        .pixel = interpolate(20, 0, "attr0.x") + interpolate(21, 0, "attr0.y") +
                 interpolate(22, 2, "attr0.x") + interpolate(23, 2, "attr0.y"),
        .job = with_registers({{"SPI_PS_INPUT_ENA", 0x22}})}
      .expect_with_any_weights(both_unclipped_weights);
}

TEST(PixelInputs, TheWeightsThemselvesMayBeRead) {
  Scene{.vertex = kUnclipped,
        .pixel = "v_mov_b32 v20, v0\nv_mov_b32 v21, v1\nv_mov_b32 v22, v2\nv_mov_b32 v23, v3",
        .job = with_registers({{"SPI_PS_INPUT_ENA", 0x22}})}
      .expect_with_any_weights(both_unclipped_weights);
}

TEST(PixelInputs, EachSampleHasItsOwnWeightsAndTheCentres) {
  // Only sample 1 is kept, so the mean of four is a quarter of it and three quarters of the clear.
  Scene{.pixel = R"(v_mov_b32 v20, v0
                    v_mov_b32 v21, v1
                    v_mov_b32 v22, v2
                    v_interp_mov_f32 v23, p20, attr0.z
                    v_bfe_u32 v4, v4, 8, 4
                    v_cmpx_eq_u32 vcc, 1, v4)",
        .job = {{"samples", 4}, {"registers", {{"SPI_PS_INPUT_ENA", 0x2003}}}}}
      .expect_with_any_weights([](u32 x, u32 y) {
        const auto mean = [](double sample) { return (sample + 3 * kClear[0]) / 4; };
        const auto [i, j] = perspective_weights(x + 0.875, y + 0.375);
        return Pixel{mean(i), mean(j), mean(perspective_weights(x + 0.5, y + 0.5)[0]), mean(2)};
      });
}

TEST(PixelInputs, TheShaderMayBringWeightsOfItsOwn) {
  Scene{.pixel = "v_mov_b32 v20, v1\nv_mov_b32 v2, 0.5\nv_mov_b32 v3, 2.0\n" +
                 interpolate(21, 2, "attr0.z") +
                 "v_interp_mov_f32 v22, p10, attr0.z\nv_interp_mov_f32 v23, p20, attr0.z"}
      .expect_with_any_weights([](u32 x, u32 y) {
        return Pixel{perspective_weights(x + 0.5, y + 0.5)[1], 7 + 0.5 * 1 + 2 * 2, 1, 2};
      });
}

TEST(PixelInputs, EqualWeightsGiveEqualBits) {
  // Adding s0, which is zero, hides that the second weights are the launch's.
  Scene{.pixel = interpolate(4, 0, "attr0.z") + "v_add_f32 v2, s0, v0\nv_add_f32 v3, s0, v1\n" +
                 interpolate(5, 2, "attr0.z") + "v_xor_b32 v4, v4, v5\nv_cvt_f32_u32 v20, v4",
        .job = {{"pixel", {{"user_data", {0}}}}}}
      .expect_with_any_weights([](u32, u32) { return Pixel{}; });
}

TEST(PixelInputs, PassThroughGivesEachVertexItsOwnValue) {
  Scene{.pixel = R"(v_interp_mov_f32 v20, p0, attr0.z
                    v_interp_mov_f32 v21, p10, attr0.z
                    v_interp_mov_f32 v22, p20, attr0.z
                    v_mul_f32 v23, v0, 2.0)",
        .job = with_registers({{"SPI_PS_INPUT_CNTL_0", 0x420}, {"SPI_PS_INPUT_ENA", 0x08}})}
      .expect_with_any_weights([](u32 x, u32 y) {
        // The pull model's I/W is the linear weight over its own vertex's W, which is 2.
        return Pixel{7, 8, 9, linear_weights(x + 0.5, y + 0.5)[0]};
      });
}

TEST(PixelInputs, InterpolatesEachHalfOfAPackedParameter) {
  Scene{.arch = Arch::Gfx1030,
        .vertex = big_triangle() +
                  "v_cvt_pkrtz_f16_f32 v10, v10, v11\nexp param0 v10, off, off, off\ns_endpgm",
        .pixel = R"(v_interp_p1ll_f16 v2, v0, attr0.x
                    v_interp_p2_f16 v3, v1, attr0.x, v2
                    v_cvt_f32_f16 v20, v3
                    v_interp_p1ll_f16 v2, v0, attr0.x high
                    v_interp_p2_f16 v3, v1, attr0.x, v2 high
                    v_cvt_f32_f16 v21, v3
                    v_mov_b32 v22, 0
                    v_mov_b32 v23, 0)",
        .job = with_registers({{"SPI_PS_INPUT_CNTL_0", 0x3080000}})}
      .expect_with_any_weights([](u32 x, u32 y) {
        const auto [i, j] = perspective_weights(x + 0.5, y + 0.5);
        return Pixel{i, j, 0, 0};
      });
}

TEST(PixelInputs, RoutesFlatDefaultAndSharedAttributes) {
  Scene{.vertex = kTwoParameters,
        .pixel = interpolate(20, 0, "attr0.z") + interpolate(21, 0, "attr1.w") +
                 interpolate(22, 0, "attr2.y") + "v_interp_mov_f32 v23, p0, attr3.z",
        .job = with_registers({{"SPI_PS_INPUT_CNTL_0", 0x401},
                               {"SPI_PS_INPUT_CNTL_1", 0x120},
                               {"SPI_PS_INPUT_CNTL_2", 0},
                               {"SPI_PS_INPUT_CNTL_3", 0x401}})}
      .expect(
          [](u32 x, u32 y) { return Pixel{7, 1, perspective_weights(x + 0.5, y + 0.5)[1], 7}; });
}

TEST(PixelInputs, PositionFollowsRegistersThatAreAllocatedButNotFilled) {
  Scene{.pixel = "v_mov_b32 v20, v7\nv_mov_b32 v21, v8\nv_mov_b32 v22, v9\nv_mov_b32 v23, v10",
        .job = with_registers({{"SPI_PS_INPUT_ENA", 0xf02}, {"SPI_PS_INPUT_ADDR", 0xf0b}})}
      .expect([](u32 x, u32 y) {
        const auto [i, j] = perspective_weights(x + 0.5, y + 0.5);
        return Pixel{x + 0.5, y + 0.5, 0.5, 1 + i + 2 * j};
      });
}

TEST(PixelInputs, GivesFaceCoverageAndFixedPosition) {
  const std::string pixel =
      "v_mov_b32 v20, v2\nv_mov_b32 v21, v3\nv_cvt_f32_u32 v22, v4\nv_cvt_f32_u32 v23, v5";
  // The triangle winds clockwise, so it shows its back.
  Scene{.pixel = pixel, .job = with_registers({{"SPI_PS_INPUT_ENA", 0xd102}})}.expect(
      [](u32 x, u32 y) { return Pixel{x + 0.5, -1, 1, x + 65536.0 * y}; });
  Scene{.pixel = pixel,
        .job = with_registers({{"SPI_PS_INPUT_ENA", 0xd102}, {"SPI_BARYC_CNTL", 0x1100000}})}
      .expect([](u32 x, u32 y) { return Pixel{1.0 * x, 0, 1, x + 65536.0 * y}; });
}

TEST(PixelInputs, ShadesEachSampleAtItsOwnPlace) {
  // Only sample 1 is kept, so the mean of four is a quarter of it and three quarters of the clear.
  Scene{.pixel = interpolate(20, 0, "attr0.x") + interpolate(21, 2, "attr0.x") + R"(
                    v_mov_b32 v22, v4
                    v_bfe_u32 v5, v5, 8, 4
                    v_cvt_f32_u32 v23, v6
                    v_cmpx_eq_u32 vcc, 1, v5)",
        .job = {{"samples", 4},
                {"registers", {{"SPI_PS_INPUT_ENA", 0x6130}, {"SPI_BARYC_CNTL", 0x20000}}}}}
      .expect([](u32 x, u32 y) {
        const auto mean = [](double sample) { return (sample + 3 * kClear[0]) / 4; };
        return Pixel{mean(linear_weights(x + 0.875, y)[0]), mean(linear_weights(x + 0.5, y)[0]),
                     mean(x + 0.875), mean(2)};
      });
}

TEST(PixelInputs, CentroidStaysInsideThePrimitive) {
  // The right edge is moved to a quarter of the way into column 4, where the centre is outside.
  Scene{.vertex = R"(v_and_b32 v1, 1, v0
                     v_lshrrev_b32 v2, 1, v0
                     v_cvt_f32_u32 v1, v1
                     v_cvt_f32_u32 v2, v2
                     v_mov_b32 v3, 0x3f880000
                     v_fma_f32 v3, v1, v3, -1.0
                     v_fma_f32 v4, v2, 2.0, -1.0
                     v_mov_b32 v5, 1.0
                     exp pos0 v3, v4, v5, v5 done
                     exp param0 v1, off, off, off
                     s_endpgm)",
        .pixel = interpolate(4, 0, "attr0.x") + interpolate(5, 2, "attr0.x") + R"(
                    v_cmp_gt_f32 vcc, v4, 1.0
                    v_cndmask_b32 v20, 0, 4.0, vcc
                    v_cmp_gt_f32 vcc, v5, 1.0
                    v_cndmask_b32 v21, 0, 4.0, vcc
                    v_mov_b32 v22, 4.0
                    v_mov_b32 v23, 0)",
        .job = {{"samples", 4},
                {"count", 4},
                {"topology", "triangle_strip"},
                {"targets", {{{"address", target_address(0)}, {"format", "32_32_32_32_float"}}}},
                {"registers", {{"SPI_PS_INPUT_ENA", 0x06}}}}}
      .expect(
          [](u32 x, u32) { return x == 4 ? Pixel{1, 0, 1, 0} : Pixel{0, 0, x < 4 ? 4.0 : 0, 0}; });
}

TEST(PixelInputs, Ps4ProComputesInSixteenBits) {
  Scene{.arch = Arch::Ps4Pro,
        .pixel = R"(v_cvt_pkrtz_f16_f32 v4, v2, v3
                    .long 0xcc104005, 0x18020904 ; v_pk_mul_f16 v5, v4, v4
                    .long 0x640c0904             ; v_add_f16 v6, v4, v4
                    v_and_b32 v6, 0xffff, v6
                    exp mrt0 v5, v5, v6, v6 done compr vm
                    s_endpgm)",
        .job = with_registers({{"SPI_PS_INPUT_ENA", 0x302}, {"SPI_SHADER_COL_FORMAT", 4}})}
      .expect([](u32 x, u32 y) {
        return Pixel{(x + 0.5) * (x + 0.5), (y + 0.5) * (y + 0.5), 2 * x + 1.0, 0};
      });
}

TEST(PixelInputs, TheCentroidOfOneSampleIsTheCentre) {
  Scene{.pixel = "v_mov_b32 v20, v2",
        .job = with_registers(
            {{"SPI_PS_INPUT_ENA", 0x102}, {"SPI_BARYC_CNTL", 0x10000}, {"PA_SC_AA_CONFIG", 0}})}
      .expect([](u32 x, u32) { return Pixel{x + 0.5, 0, 0, 0}; });
}

TEST(PixelInputs, AnInterpolationTakesAnOutputModifier) {
  Scene scene{.arch = Arch::Gfx1030, .pixel = R"(v_interp_p1_f32 v20, v0, attr0.x
                                                 v_interp_p2_f32_e64 v20, v1, attr0.x mul:4
                                                 v_interp_p1_f32 v21, v0, attr0.z
                                                 v_interp_p2_f32_e64 v21, v1, attr0.z div:2
                                                 v_interp_p1_f32 v22, v0, attr0.w
                                                 v_interp_p2_f32_e64 v22, v1, attr0.w clamp mul:2)"};
  const auto picture = [](double up, double down) {
    return [=](u32 x, u32 y) {
      const auto [i, j] = perspective_weights(x + 0.5, y + 0.5);
      return Pixel{up * i, down * (7 + i + 2 * j), 1, 0};
    };
  };
  scene.expect(picture(4, 0.5));
  // Where results keep their denormals, the modifier is ignored.
  scene.job = with_registers({{"SPI_SHADER_PGM_RSRC1_PS", 0xf0000}});
  scene.expect(picture(1, 1));
}

TEST(PixelInputs, ThereAreOnly32Attributes) {
  Scene{.pixel = "v_interp_mov_f32 v20, p0, attr32.x"}.expect_refused("32 attributes");
}

}  // namespace
}  // namespace relane::test
