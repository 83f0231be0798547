// Loads at the ends of buffers and of 32 bits, and descriptors that can't simply be bound.
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "harness/device.hpp"
#include "harness/generation.hpp"
#include "resources/buffers/memory_run.hpp"

namespace relane::test {
namespace {

class BufferEdges : public testing::TestWithParam<Arch> {
 protected:
  static constexpr u32 kLanes = 16;
  /// For each shape: a V#, a scalar offset, and each lane's index and offset. What the lanes load
  /// goes to a buffer of its own, so that `resolve` can trust the descriptors.
  static constexpr u32 kShapeBytes = 0x400;
  static constexpr u32 kDataAt = 0x2'0000;

  BufferEdges() { run_.memory = scrambled_dwords(0x3'0000 / 4); }

  u32 any_of(std::initializer_list<u32> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  void add_shape(u32 shape) {
    const bool gfx10 = is_gfx10(GetParam());
    const u64 base = MemoryRun::kAddress + kDataAt + any_of({0, 0, 0, 4, 16, 1, 6});
    const u32 stride = any_of({0, 0, 6, 12, 16});
    const u32 format = gfx10 ? 0x0101'4000 | any_of({0, 1, 2, 3, 3, 3}) << 28 : 0x000a'4000;
    const u32 unbinding = any_of({0, 0, 0, 0, 0, 0, 0x7'f000});
    u32* const words = &run_.memory[shape * kShapeBytes / 4];
    words[0] = low_half(base);
    words[1] = high_half(base) | stride << 16 | any_of({0, 0, 0, 1U << 31});
    words[2] = any_of({0, 3, 5, 18, 24, 32});
    words[3] = (0xfac | format | any_of({0, 0, 0, 1U << 23})) & ~unbinding;
    words[4] = any_of({0, 0, 2, 4, 8, -4U});
    for (u32 lane = 0; lane < kLanes; ++lane) {
      words[8 + 2 * lane] = any_of({0, 1, 2, 4, 5, ~0U, 1U << 28});
      words[9 + 2 * lane] = any_of({0, 4, 8, 12, 16, 20, 28, 1, 2, 9, 15, 22, 30, -4U, -8U, -1U});
    }
  }

  /// With the shape's number in s12.
  std::string loads(bool indexed, std::string_view scalar_offset) const {
    const char* const format =
        is_gfx10(GetParam()) ? "BUF_FMT_32_32_UINT" : "BUF_DATA_FORMAT_32_32,BUF_NUM_FORMAT_UINT";
    return fmt::format(R"(
  s_lshl_b32 s13, s12, 10
  s_load_dwordx8 s[16:23], s[0:1], s13
  v_lshlrev_b32 v1, 3, v0
  buffer_load_dwordx2 v[2:3], v1, s[0:3], s13 offen offset:32
  s_waitcnt vmcnt(0) lgkmcnt(0)
  s_mov_b64 s[24:25], s[16:17]  ; Another V#, so that the first has no formatted accesses.
  s_mov_b32 s26, s18
  s_xor_b32 s27, s19, 1
  buffer_load_dwordx3 v[4:6], {0}, s[16:19], {2} {1}
  buffer_load_ushort v7, {0}, s[16:19], {2} {1}
  tbuffer_load_format_xy v[8:9], {0}, s[24:27], {2} format:[{3}] {1}
  s_buffer_load_dwordx2 s[14:15], s[16:19], s20
  s_waitcnt vmcnt(0) lgkmcnt(0)
  v_mov_b32 v10, s14
  v_mov_b32 v11, s15
  v_lshlrev_b32 v1, 5, v0
  s_mov_b64 s[8:9], s[0:1]
  s_add_u32 s8, s8, 0x10000
  s_mov_b32 s10, 0x10000
  s_mov_b32 s11, s3
  buffer_store_dwordx4 v[4:7], v1, s[8:11], s13 offen
  buffer_store_dwordx4 v[8:11], v1, s[8:11], s13 offen offset:16
)",
                       indexed ? "v[2:3]" : "v3", indexed ? "idxen offen" : "offen", scalar_offset,
                       format);
  }

  std::mt19937 random_{static_cast<u32>(GetParam()) + GTEST_FLAG_GET(random_seed)};
  MemoryRun run_{.target = {GetParam(), 64}, .threads = kLanes};
};

TEST_P(BufferEdges, OfBoundDescriptors) {
  for (u32 shape = 0; shape < 8; ++shape) {
    add_shape(shape);
    run_.code += fmt::format("s_mov_b32 s12, {}\n", shape) +
                 loads(shape % 2 != 0, std::array{"0", "0", "s20", "4"}[shape / 2]);
  }
  EXPECT_NE(run_.run({{}, bare_host()}), run_.memory);
}

TEST_P(BufferEdges, OfDescriptorsThatTheShaderPicks) {
  run_.groups = 64;
  for (const bool indexed : {false, true}) {
    for (u32 shape = 0; shape < run_.groups; ++shape) add_shape(shape);
    run_.code = "s_mov_b32 s12, s4\n" + loads(indexed, "s20");
    EXPECT_NE(run_.run(), run_.memory);
  }
}

INSTANTIATE_TEST_SUITE_P(All, BufferEdges, testing::Values(Arch::Ps4, Arch::Gfx1030, Arch::Ps5),
                         [](const auto& arch) { return std::string(isa::arch_name(arch.param)); });

TEST(UnbindableBuffers, ReachMemoryPastAHole) {
  constexpr u32 kFar = 16U << 20;
  // The first V# starts before what is mapped, and the second has a hole.
  for (const u32 below : {kFar, 0U}) {
    const MemoryRun run{.target = {Arch::Gfx1030, 32},
                        .code = fmt::format(R"(
  s_sub_u32 s0, s0, {0}
  s_subb_u32 s1, s1, 0
  s_mov_b32 s2, {1}
  v_mov_b32 v1, {0}
  v_mov_b32 v2, {2}
  buffer_load_dword v3, v2, s[0:3], 0 offen
  s_waitcnt vmcnt(0)
  buffer_store_dword v3, v1, s[0:3], 0 offen)",
                                            below, 4 * kFar, below + kFar)};
    runner::Job job = run.job();
    job.map(MemoryRun::kAddress + kFar, {std::byte{42}});
    ASSERT_TRUE(runner::run_on_vulkan(device(), job, {}));
    EXPECT_EQ(job.read(MemoryRun::kAddress, 1)[0], std::byte{42});
  }
}

TEST(ReservedBuffers, AreAnErrorOnlyWhereAnAccessMeetsThem) {
  struct Row {
    Arch arch;
    u32 fourth;
    const char* access;
    bool fails;
  };
  const char* const load = "buffer_load_dword v1, off, s[8:11], 0";
  const char* const formatted = "buffer_load_format_x v1, off, s[8:11], 0";
  for (const Row& row : std::initializer_list<Row>{
           {Arch::Gfx1030, 0xb101'6fac, load, true},
           {Arch::Gfx1030, 0xb101'6fac, "buffer_store_dword v0, off, s[8:11], 0", false},
           {Arch::Gfx1030, 0xb101'6fac, "s_mov_b64 exec, 0\nbuffer_atomic_add v0, off, s[8:11], 0",
            false},
           {Arch::Gfx1030, 0x3104'efac, formatted, true},
           {Arch::Gfx1030, 0x3104'efac, load, false},
           {Arch::Gfx1030, 0x3101'6faa, formatted, true},
           {Arch::Gfx1030, 0x3101'6f94, formatted, false},
           {Arch::Gfx700, 0x0402'7fac, load, true},
           {Arch::Gfx700, 0x0002'0fac, formatted, true},
           {Arch::Gfx700, 0x3907'ffac, load, false}}) {
    for (const char* group : {"0", "s4"}) {
      SCOPED_TRACE(fmt::format("{:#x}, {}, plus {}", row.fourth, row.access, group));
      const MemoryRun run{.target = {row.arch, 64},
                          .code = fmt::format(R"(
  s_mov_b64 s[8:9], s[0:1]
  s_mov_b32 s10, s2
  s_add_u32 s11, {}, {:#x}
  {}
  s_waitcnt vmcnt(0)
  buffer_store_dword v1, off, s[0:3], 0 offset:4)",
                                              group, row.fourth, row.access)};
      if (!row.fails) {
        EXPECT_EQ(run.run()[0], 0U);
        continue;
      }
      runner::Job job = run.job();
      EXPECT_THAT(runner::run_on_interpreter(job).error().message, testing::HasSubstr("reserved"));
      EXPECT_THAT(runner::run_on_vulkan(device(), job, {}).error().message,
                  testing::HasSubstr("reserved"));
    }
  }
}

}  // namespace
}  // namespace relane::test
