// What common guest code must come to on a capable host. Other tests check that it is right.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>

#include "harness/assemble.hpp"
#include "relane/relane.hpp"
#include "runner/failure.hpp"

namespace relane {
namespace {

using runner::must;
using testing::HasSubstr;
using testing::Not;

Host capable_host() {
  Host host;
  for (const Feature feature :
       {Feature::FusedMultiplyAdd, Feature::OrderedMinMax, Feature::RoundToEven16,
        Feature::KeepsDenormals16, Feature::FlushesDenormals32, Feature::IeeeFunctions32,
        Feature::RobustBuffers, Feature::LoopResults}) {
    host.features.add(feature);
  }
  return host;
}

std::string final_ir(const Shader& shader, const Host& host) {
  const Analysis analysis = must(analyse(shader));
  std::string last;
  const IrListener keep = [&](std::string_view, std::string_view text) { last = text; };
  must(emit(analysis, analysis.default_key(), {.host = host, .ir_listener = keep}));
  return last;
}

/// Of a kernel that loads v[2:5], runs `body`, and stores v[2:3].
std::string kernel_ir(std::string_view body, const Host& host = capable_host()) {
  const auto code = test::assemble(fmt::format(R"(
      v_lshlrev_b32 v0, 4, v0
      buffer_load_dwordx4 v[2:5], v0, s[0:3], 0 offen
      {}
      buffer_store_dwordx2 v[2:3], v0, s[0:3], 0 offen
      s_endpgm)",
                                               body),
                                   Arch::Gfx1030);
  const RegisterValue shaders_mode{Register::ComputePgmRsrc1, 0x2c00ff};
  return final_ir({.arch = Arch::Gfx1030,
                   .code = code,
                   .registers = {&shaders_mode, 1},
                   .user_sgpr_count = 16,
                   .workgroup_size = {64, 1, 1}},
                  host);
}

std::string pixel_ir(std::string_view text, u32 color_info, const Host& host = capable_host()) {
  const auto code = test::assemble(text, Arch::Gfx1030);
  const std::array<RegisterValue, 3> registers{{{Register::SpiPsInputEna, 2},
                                                {Register::SpiShaderColFormat, 4},
                                                {Register::CbColor0Info, color_info}}};
  return final_ir({.arch = Arch::Gfx1030,
                   .stage = Stage::Pixel,
                   .code = code,
                   .registers = registers,
                   .user_sgpr_count = 16},
                  host);
}

constexpr u32 kRgba8 = 10 << 2;
constexpr u32 kRgba16f = 12 << 2 | 7 << 8;
constexpr std::string_view kOneColor = R"(
    v_interp_p1_f32 v2, v0, attr0.x
    v_interp_p2_f32 v2, v1, attr0.x
    v_cvt_pkrtz_f16_f32_e64 v2, v2, 1.0
    exp mrt0 v2, v2, off, off done compr vm
    s_endpgm)";

TEST(CodeQuality, AColourForBytesTakesOneInstructionAndAConstantNone) {
  const std::string text = pixel_ir(kOneColor, kRgba8);
  EXPECT_THAT(text, HasSubstr("0xffffe000"));
  EXPECT_THAT(text, HasSubstr("StoreOutput true 0x3f800000"));
  EXPECT_THAT(text, Not(HasSubstr("Trunc")));
  EXPECT_THAT(text, Not(HasSubstr("Select")));
}

TEST(CodeQuality, AHostThatTruncatesColoursIsLeftToWhereTheTargetIsKnown) {
  Host host = capable_host();
  host.features.add(Feature::TruncatesColors);
  EXPECT_THAT(pixel_ir(kOneColor, kRgba16f, host), Not(HasSubstr("0xffffe000")));
  EXPECT_THAT(pixel_ir(kOneColor, 0, host), HasSubstr("0xffffe000"));
}

TEST(CodeQuality, AFineDerivativeTakesOneSwap) {
  const std::string text = pixel_ir(R"(
      s_wqm_b64 exec, exec
      v_interp_p1_f32 v2, v0, attr0.x
      v_interp_p2_f32 v2, v1, attr0.x
      v_mov_b32_dpp v3, v2 quad_perm:[0,0,2,2] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
      v_sub_f32_dpp v2, v2, v3 quad_perm:[1,1,3,3] row_mask:0xf bank_mask:0xf bound_ctrl:1 fi:1
      v_cvt_pkrtz_f16_f32_e64 v2, v2, 1.0
      exp mrt0 v2, v2, off, off done compr vm
      s_endpgm)",
                                    kRgba8);
  EXPECT_THAT(text, HasSubstr("QuadSwap"));
  EXPECT_THAT(text, Not(HasSubstr("Select")));
}

TEST(CodeQuality, PackedHalvesStayHalvesWhereThatIsExact) {
  constexpr std::string_view kFma =
      "v_pk_fma_f16 v2, v3, v4, v5 op_sel:[1,0,0] neg_lo:[0,1,0] neg_hi:[0,1,0]";
  EXPECT_THAT(kernel_ir(kFma), Not(HasSubstr("HalfToFloat")));
  Host unfused = capable_host();
  unfused.features.remove(Feature::FusedMultiplyAdd);
  EXPECT_THAT(kernel_ir(kFma, unfused), HasSubstr("HalfToFloat"));
}

TEST(CodeQuality, OnlyAnUnboundedAngleIsReduced) {
  constexpr std::string_view kSine = "v_mul_f32 v2, 0.15915494, v2\nv_sin_f32 v2, v2";
  EXPECT_THAT(kernel_ir(kSine), HasSubstr("Floor"));
  const std::string bounded = kernel_ir(fmt::format("v_cvt_f32_ubyte0 v2, v2\n{}", kSine));
  EXPECT_THAT(bounded, HasSubstr("Sin"));
  EXPECT_THAT(bounded, Not(HasSubstr("FMul")));
}

std::string division_by_estimate(u32 scale) {
  return fmt::format(R"(
      v_cvt_f32_u32 v6, v3
      v_rcp_f32 v6, v6
      v_mul_f32 v6, {:#x}, v6
      v_cvt_u32_f32 v6, v6
      v_mul_lo_u32 v7, v3, v6
      v_sub_nc_u32 v7, 0, v7
      v_mul_hi_u32 v7, v6, v7
      v_add_nc_u32 v6, v6, v7
      v_mul_hi_u32 v6, v2, v6
      v_mul_lo_u32 v7, v6, v3
      v_sub_nc_u32 v2, v2, v7
      .rept 2
      v_cmp_ge_u32 vcc, v2, v3
      v_sub_nc_u32 v7, v2, v3
      v_cndmask_b32 v2, v2, v7, vcc
      v_add_nc_u32 v7, 1, v6
      v_cndmask_b32 v6, v6, v7, vcc
      .endr
      v_mov_b32 v3, v6)",
                     scale);
}

TEST(CodeQuality, OnlyAWholeDivisionDoesWithoutATightReciprocal) {
  const auto stores_estimate_of = [](u32 scale) {
    return kernel_ir(division_by_estimate(scale)).find("0x4f7ffff8") != std::string::npos;
  };
  EXPECT_TRUE(stores_estimate_of(0x4f7f'fffe));
  EXPECT_FALSE(stores_estimate_of(0x4f7f'ffff));
}

TEST(CodeQuality, TheWordsOfProductsAreJoinedAgain) {
  const std::string text = kernel_ir(R"(
      .rept 8
      v_mul_hi_u32 v6, v2, v4
      v_mul_lo_u32 v7, v2, v5
      v_mul_lo_u32 v3, v3, v4
      v_mul_lo_u32 v2, v2, v4
      v_add3_u32 v3, v6, v7, v3
      .endr)");
  EXPECT_THAT(text, HasSubstr("b64 = Mul"));
  EXPECT_THAT(text, Not(HasSubstr("MulHighU")));
}

TEST(CodeQuality, ASignedCounterBoundsItsIndexIntoLds) {
  const auto code = test::assemble(R"(
      s_mov_b32 s4, 0
      v_mov_b32 v2, 0
    top:
      s_cmp_ge_i32 s4, 16
      s_cbranch_scc1 out
      v_lshlrev_b32 v1, 2, s4
      ds_read_b32 v3, v1
      s_waitcnt lgkmcnt(0)
      v_add_nc_u32 v2, v2, v3
      s_add_u32 s4, s4, 1
      s_branch top
    out:
      buffer_store_dword v2, off, s[0:3], 0
      s_endpgm)",
                                   Arch::Gfx1030);
  EXPECT_THAT(final_ir({.arch = Arch::Gfx1030,
                        .code = code,
                        .user_sgpr_count = 4,
                        .workgroup_size = {64, 1, 1},
                        .lds_bytes = 512},
                       capable_host()),
              Not(HasSubstr("MinU")));
}

}  // namespace
}  // namespace relane
