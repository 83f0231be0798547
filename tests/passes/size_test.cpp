// How large modules get, and that they stay right in the forms that keep them small.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "relane/relane.hpp"
#include "relane/usc.hpp"
#include "runner/failure.hpp"
#include "runner/run.hpp"

namespace relane::passes {
namespace {

using runner::must;

constexpr std::string_view kFlatPair =
    "flat_load_dwordx4 v[2:5], v[2:3]\nflat_store_dwordx4 v[4:5], v[2:5]";
constexpr std::string_view kIndexedPair =
    "s_add_u32 m0, m0, s8\nv_movreld_b32 v3, v2\nv_movrels_b32 v2, v4";

struct Repeated {
  std::string_view body;
  u32 times;
  bool whole_wave = false;
  Arch arch = Arch::Gfx700;

  Analysis analysed() const {
    const auto code = test::assemble(fmt::format(R"(
        buffer_load_dwordx4 v[2:5], v0, s[0:3], 0 offen
        .rept {}
        {}
        .endr
        buffer_store_dword v2, v0, s[0:3], 0 offen
        s_endpgm)",
                                                 times, body),
                                     arch);
    const Shader shader{
        .arch = arch, .code = code, .user_sgpr_count = 16, .workgroup_size = {64, 1, 1}};
    return must(analyse(shader, {.keep_waves = whole_wave}));
  }

  size_t bytes_on(const Host& host) const {
    const Analysis analysis = analysed();
    return 4 * must(emit(analysis, analysis.default_key(), {.host = host})).spirv.size();
  }

  std::string last_ir() const {
    const Analysis analysis = analysed();
    std::string last;
    const IrListener keep = [&](std::string_view, std::string_view text) { last = text; };
    must(emit(analysis, analysis.default_key(), {.ir_listener = keep}));
    return last;
  }
};

Host host_with_lanes(u32 lanes) {
  Host host{.subgroup_size = lanes};
  host.features.add(Feature::UnboundedLoops);
  if (lanes == 1) host.features.remove(Feature::Subgroups);
  return host;
}

TEST(ModuleSize, AnInstructionTakesAFewHundredBytesAtMost) {
  constexpr u32 kTimes = 1000;
  for (const std::string_view body :
       {kFlatPair, kIndexedPair,
        std::string_view("s_movreld_b32 s20, s9\ns_movrels_b32 s9, s21\nv_xor_b32 v2, s9, v2\n"
                         "s_add_u32 m0, m0, s9"),
        std::string_view("v_trig_preop_f64 v[2:3], v[2:3], v2"),
        std::string_view("v_div_fmas_f32 v2, v2, v3, v4\nv_div_fixup_f32 v2, v2, v3, v4"),
        std::string_view("v_sin_f32 v2, v2")}) {
    EXPECT_LT((Repeated{body, kTimes}.bytes_on({})), 1000 * kTimes) << body;
  }
}

TEST(ModuleSize, DoesNotGrowWithTheSlotsOfAWave) {
  const Repeated sines{"v_sin_f32 v2, v2", 3000, true};
  const size_t on_32 = sines.bytes_on(host_with_lanes(32));
  for (const u32 lanes : {8, 4, 1}) EXPECT_LT(sines.bytes_on(host_with_lanes(lanes)), on_32);
}

TEST(ModuleSize, FlatAccessesOnFourLanesStaySmall) {
  EXPECT_LT((Repeated{kFlatPair, 150, true}.bytes_on({.subgroup_size = 4})), 1'000'000U);
}

TEST(ModuleSize, AShuffleCostsOnceForEachSlotAndNotForEachPair) {
  const Repeated shuffles{"ds_bpermute_b32 v3, v2, v2\nv_xor_b32 v2, v3, v0", 300, true,
                          Arch::Gfx1030};
  EXPECT_LT(shuffles.bytes_on(host_with_lanes(4)), 300 * 4000U);
  EXPECT_LT(shuffles.bytes_on(host_with_lanes(1)), 300 * 4000U);
}

TEST(ModuleSize, AnOrdinaryShaderKeepsItsCodeInline) {
  using testing::HasSubstr;
  using testing::Not;
  EXPECT_THAT((Repeated{kFlatPair, 20}.last_ir()), Not(HasSubstr("Call")));
  EXPECT_THAT((Repeated{kFlatPair, 500}.last_ir()), HasSubstr("Call"));
  EXPECT_THAT((Repeated{kIndexedPair, 2}.last_ir()), Not(HasSubstr("Array")));
  EXPECT_THAT((Repeated{kIndexedPair, 20}.last_ir()), HasSubstr("Array"));
}

TEST(ModuleSize, AnAccessLooksUpTwoPagesAndRecordsOneFault) {
  const std::string text = Repeated{"flat_store_dwordx4 v[4:5], v[2:5]", 1}.last_ir();
  const auto count = [&](std::string_view word) {
    u32 found = 0;
    for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1))
      ++found;
    return found;
  };
  EXPECT_EQ(count("Fault "), 1U);
  // Each reads the directory and a leaf of the page table.
  EXPECT_EQ(count("buffer=page-table"), 4U);
}

TEST(PrivateArrays, ThePowerVrBackEndKeepsThemInScratchMemory) {
  const Analysis analysis = Repeated{kIndexedPair, 20}.analysed();
  const auto program = usc::compile(analysis, analysis.default_key());
  ASSERT_TRUE(program) << describe(program.error());
  EXPECT_GT(program->scratch_bytes, 0U);
}

runner::Job job_of(std::string_view source) {
  runner::Job job;
  job.map(0x10'0000, runner::ByteVector(0x2'0000));
  job.add_shader({.program = {.arch = Arch::Gfx700,
                              .code = std::make_shared<const std::vector<std::byte>>(
                                  test::assemble(source, Arch::Gfx700)),
                              .workgroup_size = {64, 1, 1}}});
  return job;
}

TEST(Routines, AFaultHasTheOffsetOfTheCall) {
  runner::Job job = job_of(R"(
      v_mov_b32 v3, 0
      v_add_i32 v2, vcc, 0x100000, v0
      flat_store_dword v[2:3], v0
      v_add_i32 v2, vcc, 0x900000, v0
      flat_store_dword v[2:3], v0
      s_endpgm)");
  const auto report =
      must(runner::run_on_vulkan(test::device(), job, {.compile = {.compact = true}}));
  ASSERT_EQ(report.notes.size(), 1U);
  EXPECT_EQ(report.notes[0].offset, 28U);
}

// Lane 0 straddles a boundary, behind which the second time nothing is mapped.
TEST(Pages, AnAccessMayStraddleTwo) {
  for (const u32 boundary : {0x11'0000U, 0x12'0000U}) {
    for (u32 before = 1; before < 16; before += 7) {
      runner::Job job = job_of(fmt::format(R"(
          v_mov_b32 v3, 0
          v_mul_u32_u24 v2, 33, v0
          v_sub_i32 v2, vcc, {}, v2
          v_add_i32 v4, vcc, 0x04030201, v0
          v_add_i32 v5, vcc, 0x04040404, v4
          v_add_i32 v6, vcc, 0x04040404, v5
          v_add_i32 v7, vcc, 0x04040404, v6
          flat_store_dwordx4 v[2:3], v[4:7]
          flat_load_dwordx4 v[8:11], v[2:3]
          v_lshlrev_b32 v2, 4, v0
          v_or_b32 v2, 0x100000, v2
          flat_store_dwordx4 v[2:3], v[8:11]
          s_endpgm)",
                                           boundary - before));
      runner::Job expected = job;
      must(runner::run_on_interpreter(expected));
      const auto report = must(runner::run_on_vulkan(test::device(), job));
      EXPECT_EQ(job.read(0x10'0000, 0x2'0000), expected.read(0x10'0000, 0x2'0000)) << before;
      ASSERT_EQ(report.notes.size(), boundary == 0x12'0000 ? 1U : 0U);
      for (const Fault& fault : report.notes) EXPECT_EQ(fault.value, boundary);
    }
  }
}

}  // namespace
}  // namespace relane::passes
