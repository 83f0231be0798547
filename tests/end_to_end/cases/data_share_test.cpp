// Every data-share load, store and atomic in the opcode table, on LDS and on GDS, under a partial
// EXEC. The files in share/ pin the interpreter's answers to the manuals'.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "harness/case_run.hpp"
#include "harness/device.hpp"
#include "harness/sweeps.hpp"
#include "isa/opcodes.hpp"

namespace relane::test {
namespace {

constexpr u32 kShareOpcodesInCase = 10;
/// Lavapipe takes seconds to compile a batch, so only the waves suite runs them all.
constexpr u32 kShareBatchesForEachQuickOne = 5;

std::string vgpr_range(u32 first, u32 count) {
  return fmt::format("v[{}:{}]", first, first + count - 1);
}

/// The result is in v12 up, the address in v20, and the two values in v8 up and v10 up.
std::string share_operands(const isa::OpcodeInfo& info) {
  using isa::AtomicOp;
  const u32 dwords = divide_up<u32>(info.bytes, 4);
  const bool loads = info.family == isa::Family::Load;
  const bool takes_two = info.has(isa::kPair) || info.atomic == AtomicOp::CompareSwap ||
                         info.atomic == AtomicOp::FCompareSwap || info.atomic == AtomicOp::MaskOr ||
                         info.atomic == AtomicOp::Wrap;
  std::string text;
  if (loads || info.has(isa::kReturns))
    text += vgpr_range(12, info.has(isa::kPair) ? 2 * dwords : dwords) + ", ";
  text += "v20";
  if (info.has(isa::kSrc2)) return text + " offset:2";
  if (!loads)
    text += ", " + vgpr_range(8, dwords) + (takes_two ? ", " + vgpr_range(10, dwords) : "");
  if (!info.has(isa::kPair))
    return text + fmt::format(" offset:{}", info.bytes > 8 ? 0 : info.bytes);
  // A stride of 64 reaches the row of records that lies 2,048 bytes on.
  return text + fmt::format(" offset0:{}", (info.has(isa::kStride64) ? 32 : 8) / info.bytes);
}

/// Each lane has a record of 16 bytes in each of two rows. What the operation returns and what it
/// leaves in the records are hashed into `result`.
std::string share_step(isa::Opcode opcode, Arch arch, std::string_view gds, u32 result) {
  return fmt::format(R"(
  ds_write_b128 v20, v[4:7] {2}
  ds_write_b128 v20, v[8:11] offset:2048 {2}
  s_and_saveexec_b64 s[12:13], vcc
  {0} {1} {2}
  s_mov_b64 exec, s[12:13]
  ds_read_b128 v[22:25], v20 {2}
  ds_read_b64 v[26:27], v20 offset:2048 {2}
.irp r, 12, 13, 14, 15, 22, 23, 24, 25, 26, 27
  v_alignbit_b32 v{3}, v{3}, v{3}, 7
  v_add v{3}, v{3}, v\r
.endr
;; observe v{3}
)",
                     isa::mnemonic(opcode, arch), share_operands(isa::info_of(opcode)), gds,
                     result);
}

struct ShareBatch {
  Arch arch;
  bool gds;
  std::vector<isa::Opcode> opcodes;
};

void PrintTo(const ShareBatch& batch, std::ostream* out) {
  *out << batch.opcodes.size() << " opcodes";
}

std::vector<ShareBatch> share_batches() {
  std::vector<ShareBatch> batches;
  for (const auto& [arch, gds] :
       {std::pair(Arch::Gfx700, false), {Arch::Gfx1013, false}, {Arch::Gfx1013, true}}) {
    u32 count = 0;
    for (u32 i = 0; i < isa::kOpcodeCount; ++i) {
      const auto opcode = static_cast<isa::Opcode>(i);
      if (sweep_of(opcode) != Sweep::DataShare || !isa::exists_on(opcode, arch)) continue;
      if (count++ % kShareOpcodesInCase == 0) batches.push_back({arch, gds});
      batches.back().opcodes.push_back(opcode);
    }
  }
  if (std::getenv("RELANE_EVERY_CASE") != nullptr) return batches;
  std::vector<ShareBatch> quick;
  for (u32 i = 0; i < batches.size(); i += kShareBatchesForEachQuickOne)
    quick.push_back(batches[i]);
  return quick;
}

class DataShare : public testing::TestWithParam<ShareBatch> {};

TEST_P(DataShare, AgreesWithTheInterpreter) {
  const auto& [arch, gds, opcodes] = GetParam();
  // Few distinct values, so that operands often equal memory. None makes a float sum a denormal or
  // NaN.
  std::string text = fmt::format(R"(
;; targets {}
;; threads 8
;; lds 4096
;; data [0, 1.0, 0x80000000, 0xc0490fdb, 0x7e8182ff, 0, 0xc0490fdb, 1.0][i * i * 0x9e3779b9 >> 29]
  s_mov_b32 m0, 0x1000
  v_lshlrev_b32 v20, 4, v0
  buffer_load_dwordx4 v[4:7], v20, s[4:7], 0 offen
  buffer_load_dwordx4 v[8:11], v20, s[4:7], 0 offen offset:1024
  v_and_b32 v21, 7, v0
  v_cmp_ne_u32 vcc, 2, v21
)",
                                 isa::arch_name(arch));
  std::string names;
  for (u32 i = 0; i < opcodes.size(); ++i) {
    text += share_step(opcodes[i], arch, gds ? "gds" : "", 30 + i);
    names += fmt::format("v{}: {}\n", 30 + i, isa::mnemonic(opcodes[i]));
  }
  const auto checked = check_case(text);
  EXPECT_TRUE(checked || is_excused(checked)) << describe(checked.error()) << "\n" << names;
}

INSTANTIATE_TEST_SUITE_P(Opcodes, DataShare, testing::ValuesIn(share_batches()),
                         [](const auto& batch) {
                           return fmt::format("{}_{}_from_{}", isa::arch_name(batch.param.arch),
                                              batch.param.gds ? "gds" : "lds",
                                              isa::mnemonic(batch.param.opcodes[0]));
                         });

}  // namespace
}  // namespace relane::test
