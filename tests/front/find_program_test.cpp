#include <gmock/gmock.h>

#include "../../bench/textured_draw.hpp"
#include "harness/assemble.hpp"
#include "relane/recompiler.hpp"

namespace relane::test {
namespace {

using testing::ElementsAre;

class FindProgram : public testing::Test {
 protected:
  /// Gives its size. More code follows it in memory.
  size_t place(u32 address, const std::string& text, Arch arch = Arch::Ps4) {
    const std::vector<std::byte> code = assemble(text, arch);
    std::vector<u32> words(code.size() / 4 + 64, 0xbf81'0000);
    std::memcpy(words.data(), code.data(), code.size());
    guest.write(address, words);
    return code.size();
  }
  GuestProgram find(CommandKind kind = CommandKind::Draw, Arch arch = Arch::Ps4) const {
    auto found = find_program(arch, kind, guest.registers(), guest);
    if (!found) throw std::runtime_error(describe(found.error()));
    return *std::move(found);
  }
  GuestProgram find_dispatch(const std::string& text) {
    size = place(0xd000, text);
    guest.set(Register{0x2e0c}, 0xd0);
    guest.set(Register::ComputePgmRsrc2, 2 << 1);
    for (const Register axis :
         {Register::ComputeNumThreadX, Register::ComputeNumThreadY, Register::ComputeNumThreadZ})
      guest.set(axis, 4);
    return find(CommandKind::Dispatch);
  }

  bench::TexturedDraw guest;
  size_t size = 0;
};

TEST_F(FindProgram, CodeEndsWhereItsFlowDoes) {
  const GuestProgram found = find_dispatch(R"(
    s_cbranch_scc0 later
    s_endpgm
    .fill 3000, 4, 0xffffffff
  later:
    v_mov_b32 v0, 0
    s_endpgm)");
  EXPECT_EQ(found.parts[0].code.size(), size);
}

TEST_F(FindProgram, AJumpTableAfterTheCodeIsAPartOfIt) {
  const GuestProgram found = find_dispatch(R"(
    s_getpc_b64 s[4:5]
  here:
    s_and_b32 s0, s0, 1
    s_lshl_b32 s0, s0, 2
    s_add_u32 s0, s0, table - here
    s_load_dword s6, s[4:5], s0
    s_waitcnt lgkmcnt(0)
    s_add_u32 s4, s4, s6
    s_addc_u32 s5, s5, 0
    s_setpc_b64 s[4:5]
  one:
    v_mov_b32 v0, 1
  other:
    s_endpgm
  table:
    .long one - here, other - here)");
  EXPECT_EQ(found.parts[0].code.size(), size);
}

TEST_F(FindProgram, CalledCodeIsInTheIdentityAndItsAddressIsNot) {
  const auto identity_with = [&](u32 address, const std::string& callee) {
    place(address, callee + "\ns_setpc_b64 s[0:1]");
    guest.set(Register{0x2e40}, address);
    return find_dispatch("s_swappc_b64 s[0:1], s[0:1]\ns_endpgm").identity;
  };
  Recompiler recompiler({});
  DrawContext context(recompiler);
  const auto prepared = [&] {
    return context.prepare(CommandKind::Dispatch, guest.registers(), guest)
        .value()
        .pipeline->identity;
  };
  const u64 first = identity_with(0xe000, "v_mov_b32 v4, 1");
  EXPECT_EQ(prepared(), first);
  const u64 second = identity_with(0xe000, "v_mov_b32 v4, 2");
  EXPECT_NE(second, first);
  EXPECT_EQ(prepared(), second);
  EXPECT_EQ(identity_with(0xf000, "v_mov_b32 v4, 1"), first);
  EXPECT_EQ(prepared(), first);
}

TEST_F(FindProgram, ATargetsSwizzleFollowsItsFormatAndSwap) {
  const auto channels = [&](u32 format, u32 swap) {
    guest.set(Register::CbColor0Info, format << 2 | swap << 11);
    return find().parts[1].target_swizzles[0].channels;
  };
  EXPECT_THAT(channels(10, 0), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(channels(10, 1), ElementsAre(2, 1, 0, 3));
  EXPECT_THAT(channels(10, 3), ElementsAre(3, 0, 1, 2));
  EXPECT_EQ(channels(1, 3)[0], 3);
}

TEST_F(FindProgram, EachStageIsTakenFromItsHardwareStage) {
  // The PGM_LO of VS, GS, ES, HS and LS. Each one's user data is its own address.
  for (const u32 low : {0x2c48U, 0x2c88U, 0x2cc8U, 0x2d08U, 0x2d48U}) {
    place(low << 4 & ~0xffU, "s_endpgm");
    guest.set(Register{low}, low >> 4);
    guest.set(Register{low + 4}, low);
  }
  guest.set(Register{0x2c08}, 0);
  guest.set(Register::VgtPrimitiveType, 9);
  guest.set(Register::VgtLsHsConfig, 1 | 3 << 8 | 3 << 14);
  guest.set(Register::VgtTfParam, 1 | 2 << 5);
  guest.set(Register::VgtGsMaxVertOut, 3);
  guest.set(Register::VgtGsOnchipCntl, 16 | 16 << 11);
  guest.set(Register::GeMaxVtxIndx, ~0U);
  using Place = std::tuple<Stage, u64, u32>;
  const auto places = [&](Arch arch, u32 stages) {
    guest.set(Register::VgtShaderStagesEn, stages);
    const GuestProgram found = find(CommandKind::Draw, arch);
    std::vector<Place> all;
    for (size_t i = 0; i < found.parts.size(); ++i)
      all.emplace_back(found.parts[i].stage, found.draws[i].code_address,
                       found.draws[i].user_data[0]);
    return all;
  };
  constexpr u32 kAllFive = 1 | 1 << 2 | 1 << 3 | 1 << 5 | 2 << 6;
  EXPECT_THAT(
      places(Arch::Ps4, kAllFive),
      ElementsAre(Place{Stage::Vertex, 0x2d400, 0x2d48}, Place{Stage::Hull, 0x2d000, 0x2d08},
                  Place{Stage::Domain, 0x2cc00, 0x2cc8}, Place{Stage::Geometry, 0x2c800, 0x2c88},
                  Place{Stage::Copy, 0x2c400, 0x2c48}));
  EXPECT_THAT(
      places(Arch::Ps5, (kAllFive & ~(3 << 6)) | 1 << 13),
      ElementsAre(Place{Stage::Hull, 0x2d400, 0x2d08}, Place{Stage::Geometry, 0x2cc00, 0x2c88}));
}

}  // namespace
}  // namespace relane::test
