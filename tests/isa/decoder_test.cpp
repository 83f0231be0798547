// What decoding gives beyond the text: implicit operands, constants, registers and refusals.

#include "isa/decode/decoder.hpp"

#include <gmock/gmock.h>

#include <random>

#include "harness/assemble.hpp"
#include "isa/register_use.hpp"
#include "isa/text/disassembler.hpp"
#include "support/bytes.hpp"

namespace relane::isa {
namespace {

using testing::HasSubstr;

Result<Instruction> decode_words(const std::vector<u32>& words, Arch arch) {
  return decode(std::as_bytes(std::span(words)), 0, {arch, 64});
}

/// Decodes one instruction for each case, from a single run of the assembler.
template <typename Case>
std::vector<Instruction> decode_cases(const std::vector<Case>& cases, Dialect dialect) {
  std::string text;
  for (const Case& one : cases) text += std::string(one.text) + '\n';
  const std::vector<std::byte> code = test::assemble(text, dialect.arch, dialect.wave_size);
  std::vector<Instruction> decoded;
  for (u32 at = 0; decoded.size() < cases.size(); at = decoded.back().next_offset()) {
    decoded.push_back(decode(code, at, dialect).value());
  }
  return decoded;
}

std::string register_names(const RegisterSet& set) {
  std::string names;
  set.for_each([&](u32 number) {
    names += names.empty() ? "" : " ";
    switch (number) {
      case kVccLo: names += "vcc_lo"; break;
      case kVccHi: names += "vcc_hi"; break;
      case kM0: names += "m0"; break;
      case kScc: names += "scc"; break;
      case kExecLo: names += "exec_lo"; break;
      case kExecHi: names += "exec_hi"; break;
      default:
        names += number < RegisterSet::kFirstVgpr
                     ? "s" + std::to_string(number)
                     : "v" + std::to_string(number - RegisterSet::kFirstVgpr);
    }
  });
  return names;
}

struct UseCase {
  const char* text;
  const char* reads;
  const char* writes;
};

void expect_uses(const std::vector<UseCase>& cases, Dialect dialect) {
  const std::vector<Instruction> decoded = decode_cases(cases, dialect);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    RegisterSet reads;
    RegisterSet writes;
    add_reads(decoded[i], dialect.wave_size, reads);
    add_writes(decoded[i], dialect.wave_size, writes);
    EXPECT_EQ(register_names(reads), cases[i].reads) << cases[i].text;
    EXPECT_EQ(register_names(writes), cases[i].writes) << cases[i].text;
  }
}

TEST(RegisterUse, IncludesImplicitOperandsInWave32) {
  expect_uses(
      {
          {"s_addc_u32 s1, s2, 1", "s2 scc", "s1 scc"},
          {"s_cmovk_i32 s1, 7", "s1 scc", "s1"},
          {"s_addk_i32 s1, 7", "s1", "s1 scc"},
          {"s_bitset1_b64 s[2:3], s4", "s2 s3 s4", "s2 s3"},
          {"s_and_saveexec_b32 s1, vcc_lo", "vcc_lo exec_lo", "s1 scc exec_lo"},
          {"s_or_saveexec_b64 s[2:3], -1", "exec_lo exec_hi", "s2 s3 scc exec_lo exec_hi"},
          {"s_movrels_b32 s1, s104", "s104 s105 m0", "s1"},
          {"s_cbranch_vccz 0", "vcc_lo", ""},
          {"s_add_u32 null, s1, s2", "s1 s2", "scc"},
          {"v_add_co_ci_u32 v1, vcc_lo, v2, v3, vcc_lo", "vcc_lo exec_lo v2 v3", "vcc_lo v1"},
          {"v_cmpx_eq_u32 v1, v2", "exec_lo v1 v2", "exec_lo"},
          {"v_fmac_f32 v1, s2, v3", "s2 exec_lo v1 v3", "v1"},
          {"v_add_f16 v1, v2, v3", "exec_lo v1 v2 v3", "v1"},
          {"v_div_fmas_f32 v1, v2, v3, v4", "vcc_lo exec_lo v2 v3 v4", "v1"},
          {"v_swap_b32 v1, v2", "exec_lo v1 v2", "v1 v2"},
          {"v_movreld_b32 v254, v2", "m0 exec_lo v2 v254 v255", "v254 v255"},
          {"v_mov_b32 v1, v2 row_shr:1", "exec_lo v1 v2", "v1"},
          {"ds_read2_b64 v[4:7], v1", "exec_lo v1", "v4 v5 v6 v7"},
          {"global_atomic_add v1, v2, s[2:3]", "s2 s3 exec_lo v1 v2", ""},
          {"buffer_atomic_cmpswap v[1:2], off, s[0:3], 0 glc", "s0 s1 s2 s3 exec_lo v1 v2", "v1"},
          {"image_load v1, [v9, v5], s[0:7] dmask:4 dim:2D r128", "s0 s1 s2 s3 exec_lo v5 v9",
           "v1"},
          {"exp mrt0 v1, v1, off, off compr", "exec_lo v1", ""},
      },
      {Arch::Gfx1030, 32});
}

TEST(RegisterUse, FollowsGfx7) {
  expect_uses(
      {
          {"v_cmpx_eq_u32 vcc, v1, v2", "exec_lo exec_hi v1 v2", "vcc_lo vcc_hi exec_lo exec_hi"},
          {"v_cvt_f16_f32 v1, v2", "exec_lo exec_hi v2", "v1"},
          {"v_writelane_b32 v1, s2, 3", "s2 exec_lo exec_hi v1", "v1"},
          {"ds_write_b32 v1, v2", "m0 exec_lo exec_hi v1 v2", ""},
          {"flat_load_dword v1, v[2:3]", "s104 s105 exec_lo exec_hi v2 v3", "v1"},
      },
      {Arch::Gfx700, 64});
}

TEST(Decoder, ConstantsTakeTheirOperandsType) {
  struct Case {
    const char* text;
    u64 bits;
  };
  const std::vector<Case> cases{
      {"v_mov_b32 v0, -16", 0xfffffff0},
      {"v_mov_b32 v0, 0.15915494", 0x3e22f983},
      {"v_add_f16 v0, -2.0, v0", 0xc000},
      {"v_pk_add_f16 v0, 0.5, v0", 0x3800},
      {"v_rcp_f64 v[0:1], 4.0", 0x4010000000000000},
      {"v_rcp_f64 v[0:1], 3.0", 0x4008000000000000},
      {"s_mov_b64 s[0:1], -1", ~u64{0}},
      {"s_mov_b64 s[0:1], 0x80000000", 0x80000000},
      {"s_ashr_i64 s[0:1], 0x80000000, 1", 0xffffffff80000000},
      {"s_movk_i32 s0, 0x8000", 0xffff8000},
  };
  const std::vector<Instruction> decoded = decode_cases(cases, {Arch::Gfx1030, 64});
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(decoded[i].constant(decoded[i].src[0]), cases[i].bits) << cases[i].text;
  }
}

TEST(Decoder, RefusesWithTheCauseAndTheWords) {
  struct Case {
    Arch arch;
    std::vector<u32> words;
    const char* message;
  };
  const Case cases[] = {
      {Arch::Gfx700, {0x7e0002ff}, "ends in the middle"},  // A missing literal.
      {Arch::Gfx1030, {0xd5030000}, "ends in the middle"},
      {Arch::Gfx700, {0xffffffff}, "unknown encoding"},
      {Arch::Gfx1030, {0x3e000100}, "unknown opcode"},                          // v_mac_f32
      {Arch::Gfx700, {0xbe810400}, "s_mov_b64 has an operand"},                 // s[1:2]
      {Arch::Gfx700, {0xc1320100}, "s_load_dwordx16 has an operand"},           // s[100:115]
      {Arch::Gfx700, {0x7ffe2100}, "v_cvt_f64_f32 has an operand"},             // v[255:256]
      {Arch::Gfx700, {0x7e0002f9, 0x00060600}, "v_mov_b32 has an operand"},     // SDWA
      {Arch::Gfx700, {0xd2820000, 0x040200ff, 0}, "v_mad_f32 has an operand"},  // A literal.
      {Arch::Gfx1030, {0x7e0002fa, 0xff013000}, "reserved value"},              // wave_shl
      {Arch::Gfx1030, {0x7e0002f9, 0x00070600}, "reserved value"},
      {Arch::Gfx1030, {0xf0880f12, 0x00400000}, "ends in the middle"},
      {Arch::Gfx1030, {0xf0880f12, 0x00400000, 0}, "too few address registers"},
      {Arch::Ps4Pro, {0x7e0002fa, 0xff013100}, "reserved value"},
      {Arch::Ps4Pro, {0xf0800f01, 0x00400000}, "public sources don't settle"},
  };
  for (const Case& one : cases) {
    const auto decoded = decode_words(one.words, one.arch);
    ASSERT_FALSE(decoded) << disassemble(*decoded);
    EXPECT_THAT(decoded.error().message, HasSubstr(one.message));
    EXPECT_EQ(decoded.error().offset, 0U);
    EXPECT_THAT(decoded.error().instruction, HasSubstr(".long 0x"));
  }
}

// No assembler knows this dialect, so the words follow docs/containers.md.
TEST(Decoder, ReadsThePs4ProsAdditionsOnlyThere) {
  const std::pair<std::vector<u32>, const char*> cases[] = {
      {{0x64020702}, "v_add_f16_e32 v1, v2, v3"},
      {{0x7d120702}, "v_cmp_lt_i16_e32 vcc, v2, v3"},
      {{0xd2db0001, 0x04120702}, "v_add3_u32 v1, v2, v3, v4"},
      {{0xd2839801, 0x04120702}, "v_mad_f16 v1, v2, v3, v4 op_sel:[1,0,0,1] clamp"},
      {{0xcc0f4001, 0x18020702}, "v_pk_add_f16 v1, v2, v3"},
      {{0xcc200001, 0x0c120702}, "v_mad_mix_f32 v1, v2, v3, v4 op_sel_hi:[1,0,0]"},
      {{0xd264b001, 0x00020702}, "v_add_f16_e64 v1, v2, v3 op_sel:[1,1,1]"},
      {{0x7e0202f8}, "v_mov_b32_e32 v1, 0.15915494"},
      {{0x7e0202fa, 0xff011102}, "v_mov_b32_dpp v1, v2 row_shr:1 row_mask:0xf bank_mask:0xf"},
      {{0x7e0202f9, 0x00050602},
       "v_mov_b32_sdwa v1, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1"},
  };
  for (const auto& [words, text] : cases) {
    EXPECT_EQ(decode_words(words, Arch::Ps4Pro).map(disassemble).value_or("refused"), text);
    EXPECT_NE(decode_words(words, Arch::Ps4).map(disassemble).value_or("refused"), text);
  }
}

TEST(Decoder, NamesOnlyRegistersThatExist) {
  std::mt19937 random(2);
  u32 accepted = 0;
  for (u32 i = 0; i < 120000; ++i) {
    std::vector<u32> words(5);
    for (u32& word : words) word = random();
    words[0] |= i % 2 == 0 ? 0xc0000000 : 0;
    const auto decoded = decode_words(words, static_cast<Arch>(i / 2 % isa::kTraits.size()));
    if (!decoded) continue;
    ++accepted;
    const auto& [a, b, c, d] = decoded->src;
    for (const Operand& operand : {decoded->dst, decoded->sdst, decoded->nsa ? b : a, b, c, d}) {
      const u32 end = operand.index + operand.size;
      ASSERT_TRUE(!operand.is_vgpr() || end <= kVectorRegisters) << disassemble(*decoded);
      ASSERT_TRUE(!operand.is_sgpr() || (end <= kScalarRegisters && operand.index != kScc &&
                                         operand.index % std::min<u32>(operand.size, 4) == 0))
          << disassemble(*decoded);
    }
  }
  EXPECT_GT(accepted, 20000U);
}

}  // namespace
}  // namespace relane::isa
