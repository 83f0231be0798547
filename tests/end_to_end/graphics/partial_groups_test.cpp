// Dispatches whose last workgroups are partly filled, against sums that the test works out itself.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "embedding/scratch_folder.hpp"
#include "harness/assemble.hpp"
#include "harness/device.hpp"
#include "relane/capture.hpp"
#include "runner/job_file.hpp"
#include "runner/run.hpp"

namespace relane::test {
namespace {

using Extent = std::array<u32, 3>;
using Words = std::vector<u32>;

constexpr u32 kResults = 0x10000;
constexpr u32 kArguments = 0x8000;
/// Each workgroup has this many words of results.
constexpr u32 kRoom = 256;

struct Group {
  Extent size;
  u32 wave_size = 64;
  std::span<u32> results;

  u32 threads() const { return size[0] * size[1] * size[2]; }
  u32 waves() const { return divide_up(threads(), wave_size); }
};

/// Leaves the offset of the group's results in s8, the thread's place in its group's waves in v3,
/// and four times that in v4. There are at most two groups along each axis.
constexpr std::string_view kPrologue = R"(
    s_lshl1_add_u32 s8, s6, s5
    s_lshl1_add_u32 s8, s8, s4
    s_lshl_b32 s8, s8, 10
    s_bfe_u32 s9, s7, 0x60006
    v_mbcnt_lo_u32_b32 v3, -1, 0
    v_mbcnt_hi_u32_b32 v3, -1, v3
    v_mad_u32_u24 v3, s9, WAVE, v3
    v_lshlrev_b32 v4, 2, v3
)";

class PartialGroups : public ScratchFolder {
 protected:
  struct Shape {
    Extent full;
    Extent threads;
  };

  runner::Job make_job(std::string_view body, u32 wave, const nlohmann::json& keys) const {
    const std::string text = fmt::format(".set WAVE, {}\n{}{}\ns_endpgm", wave, kPrologue, body);
    runner::write_file(folder / "code", assemble(text, Arch::Gfx1013, wave));
    nlohmann::json job{{"version", 1},
                       {"arch", "gfx1013"},
                       {"code", "code"},
                       {"wave", wave},
                       {"lds_bytes", 1024},
                       {"user_data", {kResults, 0, 8 * 4 * kRoom, 0x31016fac}},
                       {"registers", {{"COMPUTE_PGM_RSRC2", 0x1788}}},
                       {"memory", {{{"address", kResults}, {"size", 8 * 4 * kRoom}}}}};
    if (keys.contains("indirect"))
      job["memory"].push_back({{"address", kArguments}, {"file", "arguments"}});
    job.merge_patch(keys);
    auto made = runner::parse_job(job.dump(), folder);
    EXPECT_TRUE(made) << describe(made.error());
    return std::move(made).value();
  }

  static Words results_of(const runner::Job& job) {
    Words words(size_t{8} * kRoom);
    job.memory.load(kResults, std::as_writable_bytes(std::span(words)));
    return words;
  }

  static Words expected(const Shape& shape, u32 wave,
                        const std::function<void(const Group&)>& fill) {
    Words words(size_t{8} * kRoom);
    for (u32 number = 0; number < 8; ++number) {
      Group group{{}, wave, std::span(words).subspan(size_t{number} * kRoom, kRoom)};
      for (u32 axis = 0; axis < 3; ++axis) {
        const u32 before =
            std::min(bit_field(number, axis, 1) * shape.full[axis], shape.threads[axis]);
        group.size[axis] = std::min(shape.threads[axis] - before, shape.full[axis]);
      }
      if (group.threads() != 0) fill(group);
    }
    return words;
  }

  static nlohmann::json in_threads(const Shape& shape) {
    return {{"workgroup_size", shape.full}, {"threads", shape.threads}};
  }

  static nlohmann::json by_registers(const Shape& shape) {
    nlohmann::json keys{{"registers", {{"COMPUTE_DISPATCH_INITIATOR", 3}}}};
    for (u32 axis = 0; axis < 3; ++axis) {
      const u32 full = shape.full[axis];
      keys["groups"].push_back(divide_up(shape.threads[axis], full));
      keys["registers"][fmt::format("COMPUTE_NUM_THREAD_{}", "XYZ"[axis])] =
          ((shape.threads[axis] - 1) % full + 1) << 16 | full;
    }
    return keys;
  }

  static runner::RunReport expect_job(const runner::Job& job, const Words& wanted,
                                      bool keep_waves = false) {
    runner::Job interpreted = job;
    EXPECT_TRUE(runner::run_on_interpreter(interpreted));
    EXPECT_EQ(results_of(interpreted), wanted) << "on the interpreter";
    runner::Job recompiled = job;
    auto ran = runner::run_on_vulkan(device(), recompiled, {.compile = {.keep_waves = keep_waves}});
    EXPECT_TRUE(ran) << describe(ran.error());
    EXPECT_EQ(results_of(recompiled), wanted) << "on Vulkan";
    EXPECT_THAT(ran.value().notes, testing::IsEmpty());
    return std::move(ran).value();
  }

  void expect(std::string_view body, Lowering lowering,
              const std::function<void(const Group&)>& fill) const {
    constexpr Shape kShapes[] = {
        {{192, 1, 1}, {197, 1, 1}}, {{8, 8, 1}, {13, 11, 1}}, {{5, 6, 7}, {8, 10, 13}}};
    u32 variation = 0;
    for (const Shape& shape : kShapes) {
      for (const bool keep_waves : {false, true}) {
        SCOPED_TRACE(fmt::format("variation {}", variation));
        const u32 wave = variation % 4 < 2 ? 64 : 32;
        const bool is_in_threads = variation++ % 3 != 1;
        const runner::RunReport report = expect_job(
            make_job(body, wave, is_in_threads ? in_threads(shape) : by_registers(shape)),
            expected(shape, wave, fill), keep_waves);
        if (!keep_waves) {
          EXPECT_EQ(report.shaders[0].analysis.lowering(), lowering);
        }
      }
    }
  }

  static constexpr std::string_view kStoreIds = R"(
      v_lshl_or_b32 v5, v1, 8, v0
      v_lshl_or_b32 v5, v2, 16, v5
      s_and_b32 s10, s7, 63
      v_lshl_or_b32 v5, s10, 24, v5
      buffer_store_dword v5, v4, s[0:3], s8 offen)";

  static void store_ids(const Group& group) {
    u32 place = 0;
    for (u32 z = 0; z < group.size[2]; ++z) {
      for (u32 y = 0; y < group.size[1]; ++y) {
        for (u32 x = 0; x < group.size[0]; ++x)
          group.results[place++] = group.waves() << 24 | z << 16 | y << 8 | x;
      }
    }
  }
};

TEST_F(PartialGroups, PackTheirThreadsIntoFewerWavesAndStayPerLane) {
  expect(kStoreIds, Lowering::PerLane, store_ids);
}

TEST_F(PartialGroups, MeetAtBarriersInALoopAndStayPerLane) {
  // Three times, each thread adds 1 to a count in LDS. Then it stores the count.
  expect(R"(
      v_mov_b32 v5, 0
      v_mov_b32 v6, 1
      ds_write_b32 v5, v5
      s_mov_b32 s10, 0
    again:
      s_waitcnt lgkmcnt(0)
      s_barrier
      ds_add_u32 v5, v6
      s_add_u32 s10, s10, 1
      s_cmp_lt_u32 s10, 3
      s_cbranch_scc1 again
      s_waitcnt lgkmcnt(0)
      s_barrier
      ds_read_b32 v5, v5
      s_waitcnt lgkmcnt(0)
      buffer_store_dword v5, v4, s[0:3], s8 offen)",
         Lowering::PerLane, [](const Group& group) {
           std::ranges::fill(group.results.first(group.threads()), 3 * group.threads());
         });
}

TEST_F(PartialGroups, LaunchNoWaveWithoutAThread) {
  // A wave that ran with no lanes would never leave the loop, and then turn them all on.
  for (const std::string_view barrier : {"", "s_barrier"}) {
    expect(fmt::format(R"(
      wait:
        s_cbranch_execz wait
        {}
        s_mov_b32 s11, 0
        s_mov_b32 s10, exec_lo
        .if WAVE == 64
        s_mov_b32 s11, exec_hi
        s_mov_b32 exec_hi, -1
        .endif
        s_bcnt1_i32_b64 s10, s[10:11]
        s_mov_b32 exec_lo, -1
        v_mbcnt_lo_u32_b32 v3, -1, 0
        v_mbcnt_hi_u32_b32 v3, -1, v3
        v_mad_u32_u24 v3, s9, WAVE, v3
        v_lshlrev_b32 v4, 2, v3
        v_add_nc_u32 v5, s10, 1000
        buffer_store_dword v5, v4, s[0:3], s8 offen)",
                       barrier),
           Lowering::WholeWave, [](const Group& group) {
             for (u32 lane = 0; lane < group.waves() * group.wave_size; ++lane) {
               const u32 before = lane / group.wave_size * group.wave_size;
               group.results[lane] = 1000 + std::min(group.threads() - before, group.wave_size);
             }
           });
  }
}

TEST_F(PartialGroups, DoNotWaitForMissingWavesAtBarriersThatDiffer) {
  expect(R"(
      s_bitcmp1_b32 s9, 0
      s_cbranch_scc1 odd
      s_barrier
      v_mov_b32 v5, 2
      s_branch both
    odd:
      s_mov_b32 s10, 0
    spin:
      s_add_u32 s10, s10, 1
      s_cmp_lt_u32 s10, s9
      s_cbranch_scc1 spin
      s_barrier
      v_mov_b32 v5, 1
    both:
      buffer_store_dword v5, v4, s[0:3], s8 offen)",
         Lowering::WholeWave, [](const Group& group) {
           for (u32 at = 0; at < group.threads(); ++at)
             group.results[at] = 2 - at / group.wave_size % 2;
         });
}

TEST_F(PartialGroups, MakeNoLoadForAMissingThread) {
  // The threads from the sixth on would read past the end of the results' page.
  const std::string body = R"(
      s_barrier
      v_lshlrev_b32 v5, 20, v3
      v_cmp_lt_u32 vcc, 4, v3
      v_cndmask_b32 v5, 0, v5, vcc
      s_mov_b32 s10, 0x11000
      s_mov_b32 s11, 0
      global_load_dword v5, v5, s[10:11]
      s_waitcnt vmcnt(0)
      v_add_nc_u32 v5, 1, v5
      buffer_store_dword v5, v4, s[0:3], s8 offen)";
  const Shape shape{{128, 1, 1}, {5, 1, 1}};
  const Words wanted =
      expected(shape, 64, [](const Group& group) { std::ranges::fill(group.results.first(5), 1); });
  for (const bool keep_waves : {false, true})
    expect_job(make_job(body, 64, in_threads(shape)), wanted, keep_waves);
}

TEST_F(PartialGroups, HaveOneModuleForAnySize) {
  for (const auto keys : {in_threads, by_registers}) {
    std::vector<Words> modules;
    for (const Shape& shape : {Shape{{8, 8, 1}, {3, 16, 1}}, Shape{{8, 8, 1}, {15, 2, 1}}}) {
      const runner::Job job = make_job(kStoreIds, 64, keys(shape));
      const runner::RunReport report = expect_job(job, expected(shape, 64, store_ids));
      EXPECT_EQ(pass_size(report.program, 0, report.command), job.groups);
      modules.push_back(report.shaders[0].module.spirv);
    }
    EXPECT_EQ(modules[0], modules[1]);
  }
}

TEST_F(PartialGroups, AreDispatchedIndirectlyAndCaptured) {
  const Shape shape{{8, 8, 1}, {13, 11, 1}};
  const Words wanted = expected(shape, 64, store_ids);
  for (const bool is_in_threads : {false, true}) {
    nlohmann::json keys = by_registers(shape);
    const Extent arguments = is_in_threads ? shape.threads : keys["groups"].get<Extent>();
    runner::write_file(folder / "arguments", std::as_bytes(std::span(arguments)));
    keys.erase("groups");
    keys["indirect"] = {{"address", kArguments}};
    if (is_in_threads) keys["registers"]["COMPUTE_DISPATCH_INITIATOR"] = 0x21;
    const runner::Job job = make_job(kStoreIds, 64, keys);
    EXPECT_EQ(expect_job(job, wanted).program.needs_arguments, is_in_threads);

    const runner::Part part = runner::parts_of(job)[0];
    Draw direct = part.draw;
    direct.indirect_address = 0;
    direct.dimensions = arguments;
    for (const Draw& draw : {part.draw, direct}) {
      const std::filesystem::path report = folder / "report";
      ASSERT_TRUE(capture(report, std::span(&part.shader, 1), std::span(&draw, 1), job.memory));
      expect_job(runner::parse_job(as_text(runner::read_file(report / "job.json")), report).value(),
                 wanted);
    }
  }
}

}  // namespace
}  // namespace relane::test
