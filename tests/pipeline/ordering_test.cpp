// Which shaders pay for lock-step and for releases. tests/cases/lockstep runs those that do.
#include <gmock/gmock.h>

#include "interp/address_space.hpp"
#include "pipeline/compiled.hpp"

namespace relane::test {
namespace {

bool has_op(const Source& source, const char* op) {
  return spirv_of(source).find(op) != std::string::npos;
}
bool meets(const Source& source) { return has_op(source, "OpControlBarrier"); }
bool is_fenced(const Source& source) { return has_op(source, "OpMemoryBarrier"); }

/// v[2:3] and v[4:5] point at the thread's elements of the arrays at s[0:1] and s[2:3].
const std::string kTwoArrays = R"(
  v_lshlrev_b32 v1, 2, v0
  v_mov_b32 v3, s1
  v_add_i32 v2, vcc, s0, v1
  v_addc_u32 v3, vcc, 0, v3, vcc
  v_mov_b32 v5, s3
  v_add_i32 v4, vcc, s2, v1
  v_addc_u32 v5, vcc, 0, v5, vcc
)";

TEST(LockStep, ALanesOwnElementCostsNothing) {
  const Source source{R"(
    s_lshl_b32 s20, s16, 8
    v_lshlrev_b32 v1, 2, v0
    v_add_i32 v1, vcc, s20, v1
    buffer_load_dword v2, v1, s[0:3], 0 offen
    s_waitcnt vmcnt(0)
    v_not_b32 v2, v2
    buffer_store_dword v2, v1, s[0:3], 0 offen
    s_waitcnt vmcnt(0)
    buffer_load_dword v2, v1, s[0:3], 0 offen
    buffer_store_dword v2, v1, s[4:7], 0 offen)"};
  EXPECT_FALSE(meets(source));
  EXPECT_FALSE(is_fenced(source));
}

TEST(LockStep, NorDoesAStridedLoopOverThem) {
  EXPECT_FALSE(meets({R"(
    v_lshlrev_b32 v1, 2, v0
  again:
    buffer_load_dword v2, v1, s[0:3], 0 offen
    s_waitcnt vmcnt(0)
    v_not_b32 v2, v2
    buffer_store_dword v2, v1, s[0:3], 0 offen
    v_add_i32 v1, vcc, 256, v1
    s_sub_u32 s8, s8, 1
    s_cbranch_scc0 again)"}));
}

TEST(LockStep, NorDoesACopyBetweenTwoPointers) {
  EXPECT_FALSE(meets({kTwoArrays + R"(
    flat_load_dword v6, v[2:3]
    s_waitcnt vmcnt(0)
    flat_store_dword v[4:5], v6)"}));
}

TEST(LockStep, AWaitForStoresOrdersAnyTwoPointers) {
  EXPECT_TRUE(meets({kTwoArrays + R"(
    flat_store_dword v[2:3], v0
    s_waitcnt vmcnt(0)
    flat_load_dword v6, v[4:5]
    s_waitcnt vmcnt(0)
    flat_store_dword v[4:5], v6)"}));
}

TEST(LockStep, PointersThatAreEqualAreOrderedInTheirOwnVariant) {
  const auto code = assemble(kTwoArrays + R"(
    flat_load_dword v6, v[2:3]
    s_waitcnt vmcnt(0)
    flat_store_dword v[4:5], v6
    s_endpgm)",
                             Arch::Gfx700);
  const Analysis analysis = analyse({.code = code}).value();
  const auto meets_at = [&](u32 output) {
    Resolution resolution(analysis, Host{});
    resolve({.user_data = std::array{0x10000U, 7U, output, 7U}}, interp::AddressSpace(),
            resolution);
    std::string text;
    spvtools::SpirvTools(SPV_ENV_VULKAN_1_2)
        .Disassemble(emit(analysis, resolution.key())->spirv, &text);
    return text.find("OpControlBarrier") != std::string::npos;
  };
  EXPECT_TRUE(meets_at(0x10000));
  EXPECT_TRUE(meets_at(0x10004));
  EXPECT_FALSE(meets_at(0x20000));
}

TEST(Releases, AWaitBeforeAFlagIsAFence) {
  const std::string data = "v_lshlrev_b32 v1, 2, v0\nbuffer_store_dword v0, v1, s[0:3], 0 offen\n";
  for (const char* flag :
       {"buffer_store_dword v0, off, s[4:7], 0", "buffer_atomic_add v0, off, s[4:7], 0"}) {
    EXPECT_TRUE(is_fenced({data + "s_waitcnt vmcnt(0)\n" + flag}));
    EXPECT_TRUE(is_fenced({data + "s_waitcnt_vscnt null, 0\n" + flag, Arch::Gfx1030}));
    EXPECT_FALSE(is_fenced({data + "s_waitcnt vmcnt(0)\n" + flag, Arch::Gfx1030}));
    EXPECT_FALSE(is_fenced({data + flag}));
  }
}

TEST(Aliasing, ABufferThatAPointerMayWriteIsNotNonWritable) {
  const std::string load = "buffer_load_dword v2, v0, s[0:3], 0 offen\n";
  EXPECT_TRUE(has_op({load + "buffer_store_dword v2, v0, s[4:7], 0 offen"}, "NonWritable"));
  const std::string text = spirv_of({load + "flat_store_dword v[0:1], v2"},
                                    {.layout = {.addressing = Addressing::Direct}});
  EXPECT_THAT(text, testing::Not(testing::HasSubstr("NonWritable")));
}

}  // namespace
}  // namespace relane::test
