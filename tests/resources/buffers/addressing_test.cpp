// Random descriptors and addresses: every addressing mode against every bounds rule, with the
// descriptor bound, decoded by the shader, and withheld from `resolve`. The files in cases/memory
// pin the interpreter's answers to the manuals'.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "harness/generation.hpp"
#include "resources/buffers/memory_run.hpp"

namespace relane::test {
namespace {

constexpr u32 kShapeLanes = 8;
constexpr u32 kTableAt = 0x0000;
constexpr u32 kLaneInputsAt = 0x1000;
constexpr u32 kLoadedAt = 0x4000;
constexpr u32 kBuffersAt = 0x1'0000;
/// No access below reaches further from its base.
constexpr u32 kBufferSpacing = 0x1000;

class BufferAddressing : public testing::TestWithParam<Arch> {
 protected:
  BufferAddressing() { run_.memory = scrambled_dwords(0x6'0000 / 4); }

  u32 any_of(std::initializer_list<u32> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  /// Lanes store to different records or, without an index, at different offsets.
  void add_shape(u32 shape, bool indexed, u32 misalignment) {
    const bool gfx10 = is_gfx10(GetParam());
    const bool swizzled = random_() % 4 == 0;
    const bool add_tid = !indexed && random_() % 4 == 0;
    const u32 stride = indexed || add_tid ? any_of({48, 64}) : any_of({0, 0, 96});
    const u32 rule = gfx10 ? any_of({0, 1, 2, 3, 3}) : 0;
    const bool counts_bytes = gfx10 ? rule == 3 : stride == 0;
    const u32 records = counts_bytes ? any_of({0, 64, 100, 102, 160}) : any_of({0, 1, 5, 5, 7});
    const u64 base = MemoryRun::kAddress + kBuffersAt + u64{shape} * kBufferSpacing + misalignment;
    const u32 fourth = (gfx10 ? 0x0101'6fac | rule << 28 : 0x000a'7fac) | any_of({0, 1}) << 21 |
                       (add_tid ? 1U << 23 : 0);
    std::ranges::copy(
        std::array{low_half(base), high_half(base) | stride << 16 | (swizzled ? 1U << 31 : 0),
                   records, fourth},
        &run_.memory[kTableAt / 4 + 4 * shape]);
    for (u32 lane = 0; lane < kShapeLanes; ++lane) {
      u32* const inputs = &run_.memory[kLaneInputsAt / 4 + 2 * (shape * kShapeLanes + lane)];
      // gfx10 keeps the two dwords of an indexed store together, even if it swizzles.
      inputs[0] = gfx10 && swizzled ? 2 * lane : lane;
      inputs[1] = indexed || add_tid ? 4 * low_half(random_() % 11) : 24 * lane;
    }
  }

  /// With the shape's number in s12.
  static std::string accesses(bool indexed, u32 scalar_offset) {
    return fmt::format(R"(
  s_lshl_b32 s13, s12, 4
  s_load_dwordx4 s[8:11], s[0:1], s13
  s_lshl_b32 s13, s12, 3
  v_or_b32 v1, s13, v0
  v_lshlrev_b32 v2, 3, v1
  v_lshlrev_b32 v1, 5, v1
  s_mov_b32 s13, {2}
  buffer_load_dwordx2 v[2:3], v2, s[0:3], s13 offen
  s_waitcnt vmcnt(0) lgkmcnt(0)
  buffer_load_dwordx4 v[4:7], {0}, s[8:11], {4} {1}
  buffer_load_ubyte v8, {0}, s[8:11], {4} {1} offset:5
  buffer_load_ushort v9, {0}, s[8:11], {4} {1} offset:2
  s_buffer_load_dwordx2 s[16:17], s[0:3], s12
  v_mov_b32 v10, s16
  v_mov_b32 v11, s17
  s_mov_b32 s13, {3}
  buffer_store_dwordx4 v[4:7], v1, s[0:3], s13 offen
  buffer_store_dwordx4 v[8:11], v1, s[0:3], s13 offen offset:16
  s_barrier
  buffer_store_dwordx2 v[1:2], {0}, s[8:11], {4} {1}
)",
                       indexed ? "v[2:3]" : "v3", indexed ? "idxen offen" : "offen", kLaneInputsAt,
                       kLoadedAt, scalar_offset);
  }

  void add_bound_shapes(u32 count, std::initializer_list<u32> misalignments) {
    for (u32 shape = 0; shape < count; ++shape) {
      add_shape(shape, shape % 2 == 0, any_of(misalignments));
      run_.code +=
          fmt::format("s_mov_b32 s12, {}\n", shape) + accesses(shape % 2 == 0, any_of({0, 0, 8}));
    }
  }

  std::mt19937 random_{static_cast<u32>(GetParam())};
  MemoryRun run_{.target = {GetParam(), 64}, .threads = kShapeLanes};
};

TEST_P(BufferAddressing, OfBoundDescriptors) {
  add_bound_shapes(6, {0, 0, 4, 16});
  EXPECT_NE(run_.run({{}, bare_host()}), run_.memory);
}

// One base that is off a dword changes the code for all of a shader's buffers.
TEST_P(BufferAddressing, OfBoundDescriptorsAtAnyByte) {
  add_bound_shapes(2, {2});
  EXPECT_NE(run_.run({{}, bare_host()}), run_.memory);
}

TEST_P(BufferAddressing, OfDescriptorsThatTheGpuOwns) {
  add_bound_shapes(2, {0, 4});
  EXPECT_NE(run_.run({{.gpu_owned = {{MemoryRun::kAddress + kTableAt + 16, 16}}}}), run_.memory);
}

TEST_P(BufferAddressing, OfDescriptorsThatTheShaderPicks) {
  run_.groups = 64;
  for (const bool indexed : {false, true}) {
    for (u32 shape = 0; shape < run_.groups; ++shape)
      add_shape(shape, indexed, any_of({0, 0, 0, 4, 16, 2}));
    run_.code = "s_mov_b32 s12, s4\n" + accesses(indexed, 8);
    EXPECT_NE(run_.run(), run_.memory);
  }
}

INSTANTIATE_TEST_SUITE_P(All, BufferAddressing, testing::Values(Arch::Gfx700, Arch::Gfx1030),
                         [](const auto& arch) { return std::string(isa::arch_name(arch.param)); });

}  // namespace
}  // namespace relane::test
