// The short ways of decoding and of finding registers must give what the general ones do.
#include <gtest/gtest.h>

#include <random>

#include "isa/decode/decoder.hpp"
#include "isa/register_use.hpp"
#include "isa/text/disassembler.hpp"

namespace relane::isa {
namespace {

/// Calls `visit(code, dialect)` with random instructions, most of them vector arithmetic. Fields
/// are often cleared, since few long instructions with every field set are valid.
template <typename Visit>
void for_random_code(Visit visit) {
  std::mt19937_64 random(20);
  for (const Dialect dialect : {Dialect{Arch::Gfx700, 64}, Dialect{Arch::Ps4Pro, 64},
                                Dialect{Arch::Gfx1013, 32}, Dialect{Arch::Gfx1030, 64}}) {
    for (u32 i = 0; i < 40'000; ++i) {
      std::array<u64, 3> words{random(), random(), random()};
      if (i % 4 < 2) words[0] = (words[0] & ~u64{0xfc00'0000}) | u64{0b110100U + i % 2} << 26;
      for (const u64 field : {0x7800ULL, 0x8700ULL, 0x1ffULL << 50, 3ULL << 59, 7ULL << 61}) {
        if (random() % 4 != 0) words[0] &= ~field;
      }
      visit(std::as_bytes(std::span(words)), dialect);
    }
  }
}

auto fields_of(const Operand& operand) {
  return std::tuple(operand.kind, operand.type, operand.index, operand.size, operand.select,
                    bool{operand.abs}, bool{operand.neg});
}

auto fields_of(const Instruction& one) {
  return std::tuple(disassemble(one), one.opcode, one.encoding, one.size, one.literal, one.plain,
                    one.unmodified, one.reads_only_vgprs, bool{one.stray_bits}, one.arch(),
                    fields_of(one.dst), fields_of(one.sdst), fields_of(one.src[0]),
                    fields_of(one.src[1]), fields_of(one.src[2]), fields_of(one.src[3]));
}

TEST(ShortWays, ARunDecodesAsOneInstructionDoes) {
  u32 plain = 0;
  for_random_code([&](std::span<const std::byte> code, Dialect dialect) {
    SmallVector<Instruction, 1> run;
    Repertoire repertoire;
    decode_run(code, 0, 4, 1, dialect, run, repertoire);
    const auto alone = decode(code, 0, dialect);
    ASSERT_EQ(run.size(), alone ? 1U : 0U);
    if (!alone) return;
    ASSERT_EQ(fields_of(run[0]), fields_of(*alone));
    ASSERT_TRUE(alone->plain || repertoire.has(alone->info().family));
    plain += alone->plain ? 1 : 0;
  });
  EXPECT_GT(plain, 10'000U);
}

ScalarSet scalars_but_exec(const auto& set) {
  ScalarSet scalars;
  set.for_each([&](u32 reg) {
    if (reg < kExecLo) scalars.add(reg);
  });
  return scalars;
}

TEST(ShortWays, ScalarUseIsThePartOfAllUse) {
  for_random_code([](std::span<const std::byte> code, Dialect dialect) {
    const auto instruction = decode(code, 0, dialect);
    if (!instruction) return;
    RegisterSet reads;
    RegisterSet writes;
    add_reads(*instruction, dialect.wave_size, reads);
    add_writes(*instruction, dialect.wave_size, writes);
    const ScalarUse use = scalar_use(*instruction, dialect.wave_size);
    ASSERT_TRUE(scalars_but_exec(use.reads) == scalars_but_exec(reads) &&
                scalars_but_exec(use.writes) == scalars_but_exec(writes) &&
                use.writes.has(kExecLo) == writes.has(kExecLo) &&
                use.writes.has(kExecHi) == writes.has(kExecHi))
        << disassemble(*instruction);
  });
}

}  // namespace
}  // namespace relane::isa
