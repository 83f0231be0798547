// What the registers do to an exported position. Each picture is worked out by hand.
#include <gmock/gmock.h>

#include <bit>

#include "end_to_end/graphics/scene.hpp"
#include "harness/assemble.hpp"
#include "interp/address_space.hpp"
#include "relane/relane.hpp"

namespace relane::test {
namespace {

using nlohmann::json;
using Corner = std::array<float, 4>;

constexpr u32 kDepthFromZero = 0x80000;
constexpr u32 kClipDisable = 0x10000;
constexpr Pixel kDrawn{1, 0, 0, 0};

u32 bits_of(float value) { return std::bit_cast<u32>(value); }

Picture drawn_where(const std::function<bool(u32, u32)>& covers) {
  return [covers](u32 x, u32 y) { return covers(x, y) ? kDrawn : kClear; };
}
const Picture kAll = drawn_where([](u32, u32) { return true; });
const Picture kNothing = drawn_where([](u32, u32) { return false; });

/// Each vertex exports its corner as pos0, and then runs `more`. Parameter 0 is its number.
Scene corners(const std::vector<Corner>& positions, const json& registers,
              const std::string& more = "") {
  std::string code;
  for (u32 vertex = 0; vertex < positions.size(); ++vertex) {
    code += fmt::format("v_cmp_eq_u32 vcc, {}, v0\n", vertex);
    for (u32 axis = 0; axis < 4; ++axis) {
      code += fmt::format("v_mov_b32 v9, {0:#x}\nv_cndmask_b32 v{1}, v{1}, v9, vcc\n",
                          bits_of(positions[vertex][axis]), 4 + axis);
    }
  }
  return {.vertex = code + "exp pos0 v4, v5, v6, v7 done\n" + more +
                    "\nv_cvt_f32_u32 v9, v0\nexp param0 v9, v9, v9, v9\ns_endpgm",
          .pixel = "v_mov_b32 v20, 1.0",
          .job = {{"count", positions.size()}, {"registers", registers}}};
}

/// The whole target, with depth going from `left` to `right` across it.
std::vector<Corner> whole_target(float left = 0.5, float right = 0.5) {
  return {{-1, -1, left, 1}, {3, -1, 2 * right - left, 1}, {-1, 3, left, 1}};
}

Scene with_depth(Scene scene) {
  scene.job["depth"] = {{"address", kDepthAddress}, {"clear", 1}, {"compare", "always"}};
  return scene;
}

Picture depths(const std::function<double(double)>& at_x) {
  return [at_x](u32 x, u32) { return Pixel{at_x(x + 0.5), 0, 0, 1}; };
}

json with_plane(json registers, u32 plane, const Corner& equation) {
  for (u32 axis = 0; axis < 4; ++axis)
    registers[fmt::format("PA_CL_UCP_{}_{}", plane, "XYZW"[axis])] = bits_of(equation[axis]);
  return registers;
}

TEST(Positions, UserPlanesClip) {
  const json right_half = with_plane({{"PA_CL_CLIP_CNTL", kDepthFromZero | 1}}, 0, {1, 0, 0, 0});
  corners(whole_target(), right_half).expect(drawn_where([](u32 x, u32) { return x >= 4; }));

  // W varies, and z is half of it. The planes are y <= w / 2 and x >= -z, and plane 0 is off.
  json two = with_plane({{"PA_CL_CLIP_CNTL", kDepthFromZero | 0x24}}, 0, {0, 0, 0, -1});
  two = with_plane(with_plane(two, 2, {0, -2, 0, 1}), 5, {1, 0, 1, 0});
  Scene{.pixel = "v_mov_b32 v20, 1.0", .job = {{"registers", two}}}.expect(
      drawn_where([](u32 x, u32 y) { return x >= 2 && y < 6; }));
}

TEST(Positions, UserPlanesMayOnlyCull) {
  const json only_cull = {{"PA_CL_CLIP_CNTL", kDepthFromZero | 0x20002}};
  corners(whole_target(), with_plane(only_cull, 1, {1, 0, 0, 0})).expect(kAll);
  corners(whole_target(), with_plane(only_cull, 1, {1, 0, 0, -4})).expect(kNothing);
}

TEST(Positions, UserPlanesStandBesideExportedCullDistances) {
  const auto scene = [](u32 control, const char* distance) {
    return corners(
        whole_target(),
        with_plane({{"PA_CL_CLIP_CNTL", kDepthFromZero | 1}, {"PA_CL_VS_OUT_CNTL", control}}, 0,
                   {1, 0, 0, 0}),
        fmt::format("v_mov_b32 v9, {}\nexp pos1 v9, v9, v9, v9", distance));
  };
  scene(0x400200, "1.0").expect(drawn_where([](u32 x, u32) { return x >= 4; }));
  scene(0x400200, "-1.0").expect(kNothing);
  scene(0x400002, "1.0").expect_refused("CLIP_DIST_ENA");
  scene(0xc0ff00, "1.0").expect_refused("more than 8 distances");
}

TEST(Positions, DepthMayStartAtMinusW) {
  // z goes from -2 to 2, so the middle half is inside.
  const auto inside = [](double x) { return x > 2 && x < 6; };
  with_depth(corners(whole_target(-2, 2), {{"PA_CL_CLIP_CNTL", 0}}))
      .expect({drawn_where([&](u32 x, u32) { return inside(x + 0.5); }),
               depths([&](double x) { return inside(x) ? (x - 2) / 4 : 1; })});
}

TEST(Positions, WithoutClippingDepthIsClampedAndPlanesAreIgnored) {
  json registers =
      with_plane({{"PA_CL_CLIP_CNTL", kDepthFromZero | kClipDisable | 1}}, 0, {0, 0, 0, -1});
  with_depth(corners(whole_target(-0.5, 1.5), registers)).expect({kAll, depths([](double x) {
                                                                    return std::clamp(x / 4 - 0.5,
                                                                                      0.0, 1.0);
                                                                  })});
  registers["PA_SC_VPORT_ZMIN_0"] = bits_of(0.25);
  registers["PA_SC_VPORT_ZMAX_0"] = bits_of(0.75);
  with_depth(corners(whole_target(-0.5, 1.5), registers)).expect({kAll, depths([](double x) {
                                                                    return std::clamp(x / 4 - 0.5,
                                                                                      0.25, 0.75);
                                                                  })});
}

TEST(Positions, WithoutClippingATriangleLeavesItsViewport) {
  // The viewport is the 2 by 2 pixels around (2, 3). The corners land at (1, 2), (7.5, 2) and
  // (1, 8.5).
  const json registers = {{"PA_CL_CLIP_CNTL", kClipDisable},
                          {"PA_CL_VPORT_XSCALE", bits_of(1)},
                          {"PA_CL_VPORT_XOFFSET", bits_of(2)},
                          {"PA_CL_VPORT_YSCALE", bits_of(1)},
                          {"PA_CL_VPORT_YOFFSET", bits_of(3)}};
  corners({{-1, -1, 0, 1}, {11, -2, 0, 2}, {-4, 22, 0, 4}}, registers)
      .expect(drawn_where([](u32 x, u32 y) { return x >= 1 && y >= 2 && x + y < 9; }));
}

TEST(Positions, AJobRefusesAViewportThatItWouldNotDrawWith) {
  corners(whole_target(), {{"PA_CL_VPORT_XSCALE", bits_of(4)}}).expect(kAll);
  corners(whole_target(), {{"PA_CL_VPORT_XSCALE", bits_of(2)}})
      .expect_refused("PA_CL_VPORT_XSCALE");
  corners(whole_target(), {{"PA_SC_SCREEN_SCISSOR_BR", 0x80004}}).expect_refused("BR_X");
}

TEST(Positions, MayBeInWindowSpace) {
  // The fourth component is 1 / W, which only weighs the parameter.
  Scene scene = with_depth(corners({{2, 1, 0.25, 1}, {18, 1, 0.75, 0.5}, {2, 17, 0.25, 0.25}},
                                   {{"PA_CL_VTE_CNTL", 0x300}}));
  scene.pixel = "v_interp_p1_f32 v20, v0, attr0.x\nv_interp_p2_f32 v20, v1, attr0.x";
  const auto inside = [](u32 x, u32 y) { return x >= 2 && y >= 1; };
  scene.expect(
      {[&](u32 x, u32 y) {
         const double i = (x - 1.5) / 16;
         const double j = (y - 0.5) / 16;
         const double number = (i / 2 + 2 * j / 4) / (1 - i - j + i / 2 + j / 4);
         return inside(x, y) ? Pixel{number, 0, 0, 0} : kClear;
       },
       [&](u32 x, u32 y) { return Pixel{inside(x, y) ? 0.25 + (x - 1.5) / 32 : 1, 0, 0, 1}; }});
  scene.job["registers"]["PA_CL_CLIP_CNTL"] = kDepthFromZero;
  scene.expect_refused("PA_CL_VTE_CNTL.VPORT_X_SCALE_ENA");
}

TEST(Positions, PixelCentresMayBeWholeNumbers) {
  // The left edge is at 2.25 and the top at 4.25, between a whole number and the usual centre.
  const Picture moved = drawn_where([](u32 x, u32 y) { return x >= 3 && y >= 5; });
  const std::vector<Corner> triangle{
      {-0.4375, 0.0625, 0, 1}, {5, 0.0625, 0, 1}, {-0.4375, 5, 0, 1}};
  corners(triangle, {{"PA_SU_VTX_CNTL", 0x2d}}).expect(drawn_where([](u32 x, u32 y) {
    return x >= 2 && y >= 4;
  }));
  corners(triangle, {{"PA_SU_VTX_CNTL", 0x2c}}).expect(moved);
  corners(triangle, {{"PA_SU_VTX_CNTL", 0x2c}, {"PA_CL_CLIP_CNTL", kClipDisable}}).expect(moved);
}

TEST(Positions, PointsThatExportNoSizeTakeTheFixedOne) {
  corners({{0.125, 0.125, 0, 1}}, {{"VGT_PRIMITIVE_TYPE", 1}}).expect(drawn_where([](u32 x, u32 y) {
    return x == 4 && y == 4;
  }));
  corners({{0, 0, 0, 1}}, {{"VGT_PRIMITIVE_TYPE", 1}, {"PA_SU_POINT_SIZE", 0x200020}})
      .expect(drawn_where([](u32 x, u32 y) { return x - 2 < 4 && y - 2 < 4; }));
  corners({{0, 0, 0, 1}}, {{"VGT_PRIMITIVE_TYPE", 1}, {"PA_SU_POINT_SIZE", 0x200010}})
      .expect_refused("PA_SU_POINT_SIZE.HEIGHT");
}

TEST(Positions, OnlyACullDistanceRemovesAPoint) {
  const auto scene = [](u32 control) {
    return corners({{0.125, 0.125, 0, 1}},
                   {{"VGT_PRIMITIVE_TYPE", 1}, {"PA_CL_VS_OUT_CNTL", control}},
                   "v_mov_b32 v9, -1.0\nexp pos1 v9, v9, v9, v9");
  };
  scene(0x400001).expect(drawn_where([](u32 x, u32 y) { return x == 4 && y == 4; }));
  scene(0x400101).expect(kNothing);
}

TEST(Positions, TheKillFlagRemovesPrimitives) {
  const auto scene = [](u32 flagged, bool any) {
    // The long edge runs through pixels' centres, where a sliver that was left would show.
    return corners({{-1, -1, 0, 1}, {1, -1, 0, 1}, {1, 1, 0, 1}},
                   {{"PA_CL_VS_OUT_CNTL", 0x300000},
                    {"PA_CL_CLIP_CNTL", kDepthFromZero | (any ? 1U << 21 : 0)}},
                   fmt::format("v_bfe_u32 v9, {}, v0, 1\nexp pos1 off, off, v9, off", flagged));
  };
  const Picture upper_right = drawn_where([](u32 x, u32 y) { return x >= y; });
  for (u32 flagged = 0; flagged < 8; ++flagged) {
    SCOPED_TRACE(flagged);
    scene(flagged, false).expect(flagged == 7 ? kNothing : upper_right);
    scene(flagged, true).expect(flagged != 0 ? kNothing : upper_right);
  }
}

TEST(Positions, ExportsMayBeCompressedOrShort) {
  Scene scene{.vertex = R"(v_mov_b32 v1, 0x3400b400 ; -0.25 and 0.25
                           v_mov_b32 v2, 0x3c000000 ; 0 and 1
                           v_mov_b32 v3, 2.0
                           exp pos0 v1, v1, v2, v2 compr
                           exp pos1 v3, off, off, off done
                           exp param0 v2, v2, v1, v1 compr
                           s_endpgm)",
              .pixel = R"(v_interp_mov_f32 v20, p0, attr0.x
                          v_interp_mov_f32 v21, p0, attr0.y
                          v_interp_mov_f32 v22, p0, attr0.z
                          v_interp_mov_f32 v23, p0, attr0.w)",
              .job = {{"count", 1},
                      {"registers",
                       {{"VGT_PRIMITIVE_TYPE", 1},
                        {"PA_CL_VS_OUT_CNTL", 0x210000},
                        {"SPI_SHADER_POS_FORMAT", 0x13}}}}};
  scene.expect(
      [](u32 x, u32 y) { return x - 2 < 2 && y - 4 < 2 ? Pixel{0, 1, -0.25, 0.25} : kClear; });
  scene.job["registers"]["SPI_SHADER_POS_FORMAT"] = 0x14;
  scene.expect_refused("POS0_EXPORT_FORMAT");
}

TEST(Positions, APositionThatIsTransformedMustBeExportedWhole) {
  Scene{.vertex = "exp pos0 v0, v0, off, off done\ns_endpgm",
        .job = {{"registers", {{"PA_CL_CLIP_CNTL", 0}}}}}
      .expect_refused("the whole position");
}

TEST(Positions, PlanesAreConstantsOfADraw) {
  const auto code = assemble("exp pos0 v0, v0, v0, v0 done\ns_endpgm", Arch::Gfx700, 64);
  const RegisterValue analysed[] = {{Register::PaClClipCntl, 1}, {Register::PaClUcp0X, bits_of(3)}};
  const Analysis analysis =
      analyse({.stage = Stage::Vertex, .code = code, .registers = analysed}).value();
  const interp::AddressSpace memory;
  Resolution resolution(analysis, {});
  resolve({}, memory, resolution);
  const VariantKey key = resolution.key();
  EXPECT_THAT(resolution.constants(), testing::Contains(bits_of(3)));

  const RegisterValue drawn[] = {{Register::PaClUcp0X, bits_of(5)}};
  resolve({.registers = drawn}, memory, resolution);
  EXPECT_EQ(resolution.key(), key);
  EXPECT_THAT(resolution.constants(), testing::Contains(bits_of(5)));
  EXPECT_THAT(resolution.constants(), testing::Not(testing::Contains(bits_of(3))));
  EXPECT_TRUE(emit(analysis, key).value().stage.depth_from_minus_w);
}

}  // namespace
}  // namespace relane::test
