#include "isa/decode/decoder.hpp"

#include <algorithm>
#include <string>

#include "isa/decode/decoding.hpp"
#include "isa/decode/plain.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

constexpr OperandTable make_operand_table(bool gfx10, u32 last_inline_float) {
  OperandTable table{};
  // A pair starts at an even register, and a longer tuple at a multiple of four.
  const auto add_bank = [&](u32 first, u32 end) {
    for (u32 i = first; i < end; ++i) {
      const u32 aligned = i % 4 == 0 ? 16 : 2 - i % 2;
      table[i] = {.kind = OperandKind::Sgpr, .size = static_cast<u8>(std::min(aligned, end - i))};
    }
  };
  const auto add = [&](u32 first, u32 last, OperandKind kind) {
    for (u32 i = first; i <= last; ++i) table[i] = {.kind = kind, .size = 2};
  };
  // LLVM has no name for a tuple that runs on into VCC, but ACO makes them.
  add_bank(0, gfx10 ? kFirstTrapRegister : kFlatScratchLo);
  add_bank(kVccLo, kFirstTrapRegister);
  add_bank(kM0, kM0 + 1);
  add_bank(kExecLo, kScalarRegisters);
  add(kInlineZero, kInlineMinusSixteen, OperandKind::Constant);
  add(kFirstInlineFloat, last_inline_float, OperandKind::Constant);
  add(kLiteralOperand, kLiteralOperand, OperandKind::Constant);
  table[kVccZeroOperand] = {.kind = OperandKind::VccZero, .size = 2};
  table[kExecZeroOperand] = {.kind = OperandKind::ExecZero, .size = 2};
  table[kSccOperand] = {.kind = OperandKind::Scc, .size = 2};
  table[kLdsDirectOperand] = {.kind = OperandKind::LdsDirect, .size = 1};
  if (gfx10) {
    add_bank(kFirstTrapRegister, kM0);
    table[kNullOperand] = {.kind = OperandKind::Null, .size = 2};
    table[kSharedBaseOperand] = {.kind = OperandKind::SharedBase, .size = 2};
    table[kSharedBaseOperand + 1] = {.kind = OperandKind::SharedLimit, .size = 2};
    table[kSharedBaseOperand + 2] = {.kind = OperandKind::PrivateBase, .size = 2};
    table[kSharedBaseOperand + 3] = {.kind = OperandKind::PrivateLimit, .size = 2};
    table[kSharedBaseOperand + 4] = {.kind = OperandKind::PopsExitingWaveId, .size = 2};
  } else {
    add_bank(kFlatScratchLo, kVccLo);
    add_bank(kFirstTrapRegister, kFirstTrapRegister + 2);      // TBA
    add_bank(kFirstTrapRegister + 2, kFirstTrapRegister + 4);  // TMA
    add_bank(kFirstTrapRegister + 4, kM0);
  }
  for (u32 i = 0; i < kVectorRegisters; ++i) {
    const u32 room = std::min(kVectorRegisters - i, 16U);
    table[kFirstVgprOperand + i] = {.kind = OperandKind::Vgpr, .size = static_cast<u8>(room)};
  }
  for (u32 i = 0; i < table.size(); ++i) table[i].index = static_cast<u8>(i);
  return table;
}

std::string describe_problem(Decoding::Problem problem, Opcode opcode, Arch arch) {
  using enum Decoding::Problem;
  const std::string_view name = mnemonic(opcode, arch);
  switch (problem) {
    case Truncated: return "the code ends in the middle of an instruction";
    case UnknownEncoding: return fmt::format("unknown encoding for {}", arch_name(arch));
    case UnknownOpcode: return fmt::format("unknown opcode for {}", arch_name(arch));
    case BadOperand: return fmt::format("{} has an operand that it can't take", name);
    case TooFewAddresses: return fmt::format("{} has too few address registers", name);
    case Unsure:
      return fmt::format("public sources don't settle what this means on {}", arch_name(arch));
    default: return fmt::format("{} has a reserved value in a field", name);
  }
}

[[gnu::noinline]] void replace_with_error(Result<Instruction>& result, Decoding::Problem problem,
                                          Bytes code, Arch arch) {
  const u32 offset = result->offset;
  Error error{.message = describe_problem(problem, result->opcode, arch), .offset = offset};
  if (offset % 4 != 0) error.message = "an instruction must start at a multiple of four bytes";
  if (offset >= code.size()) error.message = "execution runs past the end of the code";
  if (problem == Decoding::Problem::Unsure) error.kind = ErrorKind::Unsupported;
  for (u64 at = offset; at < u64{offset} + result->size && holds(code, at, 4); at += 4) {
    error.instruction +=
        fmt::format("{}{:#010x}", at == offset ? ".long " : ", ", load_le<u32>(code, at));
  }
  result = tl::unexpected(std::move(error));
}

/// Returns a bit for each problem. Flattened, the Decoding lives in registers, which saves a third
/// of the cost.
[[gnu::flatten, gnu::noinline]] u32 decode_any(Bytes code, u32 offset, const DialectTables& tables,
                                               Instruction& out) {
  tables.begin(out, offset);
  return Decoding(code.subspan(offset), tables, out).run();
}

/// Appends what PlainDecoding accepts, until `out` has `last_size`, for which it has room. Returns
/// the offset that it has reached.
[[gnu::flatten, gnu::noinline]] u32 decode_plain_run(Bytes code, u32 offset, u32 end,
                                                     size_t last_size, const DialectTables& tables,
                                                     SmallVector<Instruction, 1>& out) {
  if (code.size() < 8) return offset;
  // No instruction is shorter than four bytes, so the one bound keeps within all three.
  const size_t stop =
      std::min({size_t{end}, code.size() - 7, offset + 4 * (last_size - out.size())});
  Instruction* next = out.end();
  size_t at = offset;
  for (; at < stop; at += next++->size) {
    u64 words = 0;
    std::memcpy(&words, code.data() + at, sizeof words);
    if (!PlainDecoding::may_accept(low_half(words), tables)) break;
    tables.begin(*next, static_cast<u32>(at));
    if (!PlainDecoding(tables, *next).run(words)) break;
  }
  out.take_reserved(static_cast<size_t>(next - out.begin()));
  return static_cast<u32>(at);
}

}  // namespace

constinit const OperandTable kGfx7Operands = make_operand_table(false, kInlineInverseTwoPi - 1);
constinit const OperandTable kPs4ProOperands = make_operand_table(false, kInlineInverseTwoPi);
constinit const OperandTable kGfx10Operands = make_operand_table(true, kInlineInverseTwoPi);

void Decoding::decode_long_encoding() {
  if (!gfx10_ && peek(27, 5) == 0b11000) return decode_smrd();
  const u32 prefix = take(26, 6);
  if (prefix == 0b110010) return decode_vintrp();
  if (prefix == vop3_prefix_ || (prefix == 0b110011 && traits_.has_16_bit_encodings)) {
    prefix == 0b110011 ? decode_vop3p() : decode_vop3();
    return classify_arithmetic();
  }
  if (prefix == 0b111101 && gfx10_) return decode_smem();
  switch (prefix) {
    case 0b110110: return decode_ds();
    case 0b110111: return decode_flat();
    case 0b111000: return decode_mubuf();
    case 0b111010: return decode_mtbuf();
    case 0b111100: return decode_mimg();
    case 0b111110: return decode_export();
    default: return note(Problem::UnknownEncoding);
  }
}

u32 Decoding::run() {
  bits_ = word_at(0);
  if (!take_bit(31)) {
    decode_short_vector();
  } else if (!take_bit(30)) {
    decode_scalar();
  } else {
    decode_long_encoding();
  }
  if (has_unread_bits()) out_.stray_bits = true;
  return problems_;
}

void decode_run(Bytes code, u32 offset, u32 end, size_t limit, Dialect dialect,
                SmallVector<Instruction, 1>& out, Repertoire& repertoire) {
  if (offset % 4 != 0 || code.size() < 4) return;
  end = static_cast<u32>(std::min<size_t>(end, code.size() - 3));
  const DialectTables tables(dialect);
  const size_t last_size = out.size() + limit;
  while (offset < end && out.size() != last_size) {
    if (PlainDecoding::may_accept(load_le<u32>(code, offset), tables)) {
      out.reserve(out.size() + 1);
      offset =
          decode_plain_run(code, offset, end, std::min(last_size, out.capacity()), tables, out);
      if (offset >= end || out.size() == last_size) return;
    }
    Instruction& instruction = *out.extend(1);
    if (decode_any(code, offset, tables, instruction) != 0) return out.pop_back();
    repertoire.add(instruction.info());
    if (instruction.info().flow != Flow::Next) return;
    offset += instruction.size;
  }
}

Result<Instruction> decode(Bytes code, u32 offset, Dialect dialect) {
  Result<Instruction> result;
  result->offset = offset;
  u32 problems = 1U << static_cast<u32>(Decoding::Problem::Truncated);
  if (offset % 4 == 0 && u64{offset} + 4 <= code.size()) [[likely]] {
    problems = decode_any(code, offset, DialectTables(dialect), *result);
  }
  if (problems != 0) [[unlikely]] {
    replace_with_error(result, static_cast<Decoding::Problem>(std::countr_zero(problems)), code,
                       dialect.arch);
  }
  return result;
}

}  // namespace relane::isa
