// Every scalar, buffer, flat, global and scratch load, store and atomic, under a partial EXEC. The
// expected values are plain arithmetic chosen by the mnemonic's spelling, so they owe nothing to
// the opcode table or the interpreter.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>

#include "harness/generation.hpp"
#include "harness/sweeps.hpp"
#include "isa/opcodes.hpp"
#include "resources/buffers/memory_run.hpp"

namespace relane::test {
namespace {

constexpr u32 kOpcodeLanes = 8;
constexpr u32 kIdleLane = 2;

/// One lane's share of memory for one opcode.
struct Record {
  std::array<u32, 16> target;
  std::array<u32, 4> operands;
  /// The destination registers, before and after.
  std::array<u32, 16> result;
};
constexpr u32 kOperandsAt = offsetof(Record, operands);
constexpr u32 kResultAt = offsetof(Record, result);

struct Mnemonic {
  std::string text;

  bool has(std::string_view part) const { return text.find(part) != std::string::npos; }
  bool starts(std::string_view part) const { return text.starts_with(part); }
  bool is_scalar() const { return starts("s_"); }
  bool is_atomic() const { return has("_atomic_"); }
  bool is_store() const { return has("_store_"); }
  u32 atomic_dwords() const { return text.ends_with("_x2") ? 2 : 1; }
  u32 components() const { return static_cast<u32>(text.size() - text.rfind('_') - 1); }
  u32 bytes() const {
    if (has("byte") || has("short")) return has("byte") ? 1 : 2;
    return has("dwordx") ? 4 * std::stoi(text.substr(text.rfind('x') + 1)) : 4;
  }
  u32 data_registers() const {
    if (is_atomic()) return atomic_dwords() * (has("cmpswap") ? 2 : 1);
    if (has("format")) return has("d16") ? divide_up(components(), 2U) : components();
    return divide_up(bytes(), 4U);
  }
};

template <typename Unsigned, typename Float>
Unsigned plain_atomic(const std::string& name, Unsigned old, Unsigned data, Unsigned other) {
  using Signed = std::make_signed_t<Unsigned>;
  // The default MODE flushes f32 denormals.
  const auto real = [](Unsigned bits) {
    const auto value = std::bit_cast<Float>(bits);
    return sizeof(Float) == 4 && std::fpclassify(value) == FP_SUBNORMAL ? value * 0 : value;
  };
  return std::map<std::string, Unsigned>{
      {"swap", data},
      {"cmpswap", old == other ? data : old},
      {"add", old + data},
      {"sub", old - data},
      {"csub", old > data ? old - data : 0},
      {"smin", std::min<Signed>(old, data)},
      {"smax", std::max<Signed>(old, data)},
      {"umin", std::min(old, data)},
      {"umax", std::max(old, data)},
      {"and", old & data},
      {"or", old | data},
      {"xor", old ^ data},
      {"inc", old >= data ? 0 : old + 1},
      {"dec", old == 0 || old > data ? data : old - 1},
      {"fcmpswap", real(old) == real(other) ? data : old},
      {"fmin", std::bit_cast<Unsigned>(std::fmin(real(old), real(data)))},
      {"fmax", std::bit_cast<Unsigned>(std::fmax(real(old), real(data)))},
  }
      .at(name);
}

template <typename Unsigned, typename Float>
void model_atomic(const Mnemonic& mnemonic, Record& record) {
  std::array<Unsigned, 2> operands;
  Unsigned old = 0;
  std::memcpy(operands.data(), record.operands.data(), sizeof operands);
  std::memcpy(&old, record.target.data(), sizeof old);
  std::string name = mnemonic.text.substr(mnemonic.text.find("atomic_") + 7);
  name = name.substr(0, name.find('_'));
  const Unsigned now = plain_atomic<Unsigned, Float>(name, old, operands[0], operands[1]);
  std::memcpy(record.target.data(), &now, sizeof now);
  // These return the old value in place of their operand.
  if (mnemonic.has("buffer") || mnemonic.is_scalar()) {
    std::copy(record.operands.begin(), record.operands.end(), record.result.begin());
  }
  std::memcpy(record.result.data(), &old, sizeof old);
}

/// The format is four 16-bit unsigned integers.
void model_format(const Mnemonic& mnemonic, Record& record) {
  auto element = std::bit_cast<std::array<u16, 32>>(record.target);
  auto halves = std::bit_cast<std::array<u16, 32>>(record.result);
  const auto operand_halves = std::bit_cast<std::array<u16, 8>>(record.operands);
  const u32 first = mnemonic.has("_hi_") ? 1 : 0;
  if (mnemonic.is_store()) std::fill_n(element.begin(), 4, 0);
  for (u32 i = 0; i < mnemonic.components(); ++i) {
    if (mnemonic.is_store()) {
      element[i] =
          mnemonic.has("d16") ? operand_halves[first + i] : std::min(record.operands[i], 0xffffU);
    } else if (mnemonic.has("d16")) {
      halves[first + i] = element[i];
    } else {
      halves[std::size_t{2} * i] = element[i];
      halves[2 * i + 1] = 0;
    }
  }
  record.target = std::bit_cast<std::array<u32, 16>>(element);
  record.result = std::bit_cast<std::array<u32, 16>>(halves);
}

void model_opcode(const Mnemonic& mnemonic, Record& record) {
  if (mnemonic.is_atomic()) {
    return mnemonic.atomic_dwords() == 2 ? model_atomic<u64, double>(mnemonic, record)
                                         : model_atomic<u32, float>(mnemonic, record);
  }
  if (mnemonic.has("format")) return model_format(mnemonic, record);
  const std::size_t half = mnemonic.has("_hi") ? 2 : 0;
  if (mnemonic.is_store()) {
    std::memcpy(record.target.data(), std::as_bytes(std::span(record.operands)).data() + half,
                mnemonic.bytes());
    return;
  }
  std::array<u32, 16> loaded{};
  std::memcpy(loaded.data(), record.target.data(), mnemonic.bytes());
  if (mnemonic.has("sbyte")) loaded[0] = static_cast<u32>(i32{static_cast<i8>(loaded[0])});
  if (mnemonic.has("sshort")) loaded[0] = static_cast<u32>(i32{static_cast<i16>(loaded[0])});
  std::memcpy(std::as_writable_bytes(std::span(record.result)).data() + half, loaded.data(),
              mnemonic.has("d16") ? 2 : 4 * mnemonic.data_registers());
}

std::string register_range(char file, u32 first, u32 count) {
  return fmt::format("{}[{}:{}]", file, first, first + count - 1);
}

/// Lane 0's record stands for the wave's. Operands are in s32 up, results in s48 up.
std::string scalar_step(const Mnemonic& mnemonic, u32 at, bool gfx10) {
  const u32 unit = gfx10 ? 1 : 4;
  const bool loads = !mnemonic.is_atomic() && !mnemonic.is_store();
  const u32 first = loads ? 48 : 32;
  const u32 returned = mnemonic.is_atomic() ? 4 : loads ? mnemonic.data_registers() : 0;
  std::string text = fmt::format(
      "s_buffer_load_dwordx4 s[32:35], s[0:3], {}\n{} {}, {}, {} {}\n", (at + kOperandsAt) / unit,
      mnemonic.text, register_range('s', first, mnemonic.data_registers()),
      mnemonic.has("buffer") ? "s[0:3]" : "s[0:1]", at / unit, mnemonic.is_atomic() ? "glc" : "");
  for (u32 i = 0; i < returned; ++i) {
    text += fmt::format("v_mov_b32 v8, s{}\nbuffer_store_dword v8, off, s[0:3], s12 offset:{}\n",
                        first + i, kResultAt + 4 * i);
  }
  return text;
}

/// The record is at v2 in the buffer and at v[2:3] from s[0:1]; v[12:13] points to it.
std::string vector_instruction(const Mnemonic& mnemonic, bool gfx10) {
  const bool loads = !mnemonic.is_atomic() && !mnemonic.is_store();
  const std::string data = register_range('v', loads ? 8 : 4, mnemonic.data_registers());
  const char* const glc = mnemonic.is_atomic() ? "glc" : "";
  if (mnemonic.has("buffer")) {
    const char* const format = !mnemonic.starts("tbuffer") ? ""
                               : gfx10                     ? "format:[BUF_FMT_16_16_16_16_UINT]"
                                       : "format:[BUF_DATA_FORMAT_16_16_16_16,BUF_NUM_FORMAT_UINT]";
    const std::string returned =
        "v_mov_b32 v8, v4\nv_mov_b32 v9, v5\nv_mov_b32 v10, v6\nv_mov_b32 v11, v7\n";
    return fmt::format("{} {}, v2, s[8:11], 0 {} offen {}\n{}", mnemonic.text, data, format, glc,
                       mnemonic.is_atomic() ? returned : "");
  }
  const std::string_view address = mnemonic.starts("flat")     ? "v[12:13]"
                                   : mnemonic.starts("global") ? "v2"
                                                               : "v1";
  const std::string_view base = mnemonic.starts("flat")     ? ""
                                : mnemonic.starts("global") ? ", s[0:1]"
                                                            : ", off";
  if (loads) return fmt::format("{} {}, {}{}\n", mnemonic.text, data, address, base);
  const std::string old =
      mnemonic.is_atomic() ? register_range('v', 8, mnemonic.atomic_dwords()) + "," : "";
  return fmt::format("{} {} {}, {}{} {}\n", mnemonic.text, old, address, data, base, glc);
}

std::string vector_step(const Mnemonic& mnemonic, bool gfx10) {
  const bool scratch = mnemonic.starts("scratch");
  return fmt::format(R"(
  v_or_b32 v12, s0, v2
  buffer_load_dwordx4 v[4:7], v2, s[0:3], 0 offen offset:{1}
  buffer_load_dwordx4 v[8:11], v2, s[0:3], 0 offen offset:{2}
  {3}
  s_and_b64 exec, s[14:15], vcc
  {0}
  s_mov_b64 exec, s[14:15]
  {4}
  buffer_store_dwordx4 v[8:11], v2, s[0:3], 0 offen offset:{2}
)",
                     vector_instruction(mnemonic, gfx10), kOperandsAt, kResultAt,
                     scratch ? "buffer_load_dwordx4 v[16:19], v2, s[0:3], 0 "
                               "offen\nscratch_store_dwordx4 v1, v[16:19], off"
                             : "",
                     scratch ? "scratch_load_dwordx4 v[16:19], v1, off\nbuffer_store_dwordx4 "
                               "v[16:19], v2, s[0:3], 0 offen"
                             : "");
}

struct OpcodeBatch {
  Arch arch;
  std::vector<Mnemonic> mnemonics;
};

void PrintTo(const OpcodeBatch& batch, std::ostream* out) {
  for (const Mnemonic& mnemonic : batch.mnemonics) *out << mnemonic.text << " ";
}

/// gfx1030 adds only what gfx1013 lacks. The two addtid forms have a case file.
std::vector<OpcodeBatch> opcode_batches() {
  constexpr std::size_t kBatchSize = 10;
  std::vector<OpcodeBatch> batches;
  for (const Arch arch : {Arch::Gfx700, Arch::Gfx1013, Arch::Gfx1030}) {
    batches.push_back({arch});
    for (u32 i = 0; i < isa::kOpcodeCount; ++i) {
      const auto opcode = static_cast<isa::Opcode>(i);
      if (sweep_of(opcode) != Sweep::Memory || !isa::exists_on(opcode, arch) ||
          (arch == Arch::Gfx1030 && isa::exists_on(opcode, Arch::Gfx1013))) {
        continue;
      }
      const Mnemonic mnemonic{std::string(isa::mnemonic(opcode, arch))};
      const std::vector<Mnemonic>& batch = batches.back().mnemonics;
      if (batch.size() == kBatchSize ||
          (!batch.empty() && batch[0].is_scalar() != mnemonic.is_scalar())) {
        batches.push_back({arch});
      }
      batches.back().mnemonics.push_back(mnemonic);
    }
  }
  return batches;
}

/// Makes some lanes' operands equal what is in memory, and keeps floats apart from NaNs.
void shape_record(Record& record, u32 lane, u32 dwords) {
  for (u32 i = 0; i < 4; ++i) {
    record.target[i] &= ~(1U << 29);
    record.operands[i] &= lane == 7 ? 0xfff : ~(1U << 29);
  }
  if (lane == 4) record.target.fill(0);
  if (lane == 3) std::copy_n(record.target.begin(), dwords, record.operands.begin());
  if (lane < 2) std::copy_n(record.target.begin(), dwords, record.operands.begin() + dwords);
}

class MemoryOpcodes : public testing::TestWithParam<OpcodeBatch> {};

TEST_P(MemoryOpcodes, GiveWhatTheirNamesSay) {
  const auto& [arch, mnemonics] = GetParam();
  const bool gfx10 = is_gfx10(arch);
  const bool uses_scratch = mnemonics.back().starts("scratch");
  MemoryRun run{.target = {arch, 64},
                .memory = scrambled_dwords(16384),
                .threads = kOpcodeLanes,
                .scratch_bytes = uses_scratch ? 32U : 0U};
  run.code = fmt::format(R"(
  s_mov_b64 s[14:15], exec
  s_mov_b64 s[8:9], s[0:1]
  s_mov_b32 s10, s2
  s_mov_b32 s11, {}
  v_mov_b32 v1, 16
  v_mov_b32 v13, s1
  v_cmp_ne_u32 vcc, {}, v0
  v_mul_u32_u24 v3, {}, v0
)",
                         gfx10 ? 0x3104'5fac : 0x0006'4fac, kIdleLane, sizeof(Record));

  // Scalar atomics need the whole wave, which is half the code at 32 lanes.
  if (gfx10 && mnemonics[0].is_scalar()) {
    run.target.wave_size = 32;
    run.code.clear();
  }

  std::vector<u32> expected = run.memory;
  u32 at = 0;
  for (const Mnemonic& mnemonic : mnemonics) {
    run.code += fmt::format("s_mov_b32 s12, {}\nv_mad_u32_u24 v2, v3, 1, s12\n", at);
    run.code +=
        mnemonic.is_scalar() ? scalar_step(mnemonic, at, gfx10) : vector_step(mnemonic, gfx10);
    for (u32 lane = 0; lane < kOpcodeLanes; ++lane, at += sizeof(Record)) {
      Record record;
      std::memcpy(&record, &run.memory[at / 4], sizeof record);
      shape_record(record, lane, mnemonic.atomic_dwords());
      std::memcpy(&run.memory[at / 4], &record, sizeof record);
      if (mnemonic.is_scalar() ? lane == 0 : lane != kIdleLane) model_opcode(mnemonic, record);
      std::memcpy(&expected[at / 4], &record, sizeof record);
    }
  }
  SCOPED_TRACE(fmt::format("each opcode has {:#x} bytes", kOpcodeLanes * sizeof(Record)));
  expect_same_dwords(run.run(), expected, "the interpreter, against plain arithmetic");
}

INSTANTIATE_TEST_SUITE_P(All, MemoryOpcodes, testing::ValuesIn(opcode_batches()),
                         [](const auto& batch) {
                           return fmt::format("{}_from_{}", isa::arch_name(batch.param.arch),
                                              batch.param.mnemonics[0].text);
                         });

}  // namespace
}  // namespace relane::test
