#include "isa/decoder.hpp"

#include <algorithm>
#include <string>

#include "isa/decoding.hpp"
#include "support/error.hpp"

namespace relane::isa {
namespace {

constexpr OperandSlots make_operand_slots(bool gfx10) {
  OperandSlots slots{};
  // A pair starts at an even register, and a longer tuple at a multiple of four.
  const auto add_bank = [&](u32 first, u32 end) {
    for (u32 i = first; i < end; ++i) {
      const u32 aligned = i % 4 == 0 ? 16 : 2 - i % 2;
      slots[i] = {OperandKind::Sgpr, static_cast<u8>(std::min(aligned, end - i))};
    }
  };
  const auto add = [&](u32 first, u32 last, OperandKind kind) {
    for (u32 i = first; i <= last; ++i) slots[i] = {kind, 2};
  };
  add_bank(0, gfx10 ? kVccLo : kFlatScratchLo);
  add_bank(kVccLo, kFirstTrapRegister);
  add_bank(kM0, kM0 + 1);
  add_bank(kExecLo, kScalarRegisters);
  add(kInlineZero, kInlineMinusSixteen, OperandKind::Constant);
  add(kFirstInlineFloat, kInlineInverseTwoPi - (gfx10 ? 0 : 1), OperandKind::Constant);
  add(kLiteralOperand, kLiteralOperand, OperandKind::Constant);
  slots[kVccZeroOperand] = {OperandKind::VccZero, 2};
  slots[kExecZeroOperand] = {OperandKind::ExecZero, 2};
  slots[kSccOperand] = {OperandKind::Scc, 2};
  slots[kLdsDirectOperand] = {OperandKind::LdsDirect, 1};
  if (gfx10) {
    add_bank(kFirstTrapRegister, kM0);
    slots[kNullOperand] = {OperandKind::Null, 2};
    slots[kSharedBaseOperand] = {OperandKind::SharedBase, 2};
    slots[kSharedBaseOperand + 1] = {OperandKind::SharedLimit, 2};
    slots[kSharedBaseOperand + 2] = {OperandKind::PrivateBase, 2};
    slots[kSharedBaseOperand + 3] = {OperandKind::PrivateLimit, 2};
    slots[kSharedBaseOperand + 4] = {OperandKind::PopsExitingWaveId, 2};
  } else {
    add_bank(kFlatScratchLo, kVccLo);
    add_bank(kFirstTrapRegister, kFirstTrapRegister + 2);      // TBA
    add_bank(kFirstTrapRegister + 2, kFirstTrapRegister + 4);  // TMA
    add_bank(kFirstTrapRegister + 4, kM0);
  }
  for (u32 i = 0; i < kVectorRegisters; ++i) {
    const u32 room = std::min(kVectorRegisters - i, 16U);
    slots[kFirstVgprOperand + i] = {OperandKind::Vgpr, static_cast<u8>(room)};
  }
  return slots;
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

Error error_at(u32 offset, std::string message) {
  return {.kind = ErrorKind::InvalidInput, .message = std::move(message), .offset = offset};
}

Error decoding_error(Decoding::Problem problem, const Instruction& partial,
                     std::span<const std::byte> rest, Arch arch) {
  Error error = error_at(partial.offset, describe_problem(problem, partial.opcode, arch));
  if (problem == Decoding::Problem::Unsure) error.kind = ErrorKind::Unsupported;
  for (u32 at = 0; at < partial.size && at + 4 <= rest.size(); at += 4) {
    error.instruction +=
        fmt::format("{}{:#010x}", at == 0 ? ".long " : ", ", load_le<u32>(rest, at));
  }
  return error;
}

}  // namespace

constinit const OperandSlots kGfx7Operands = make_operand_slots(false);
constinit const OperandSlots kGfx10Operands = make_operand_slots(true);

void Decoding::decode_long_encoding() {
  if (!gfx10_ && peek(27, 5) == 0b11000) return decode_smrd();
  const u32 prefix = take(26, 6);
  if (prefix == 0b110010) return decode_vintrp();
  if (prefix == (gfx10_ ? 0b110101 : 0b110100)) return decode_vop3();
  if (prefix == 0b110011 && (gfx10_ || arch_ == Arch::Ps4Pro)) return decode_vop3p();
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

Decoding::Problem Decoding::run() {
  bits_ = word_at(0);
  out_.gfx10 = gfx10_;
  if (!take_bit(31)) {
    decode_short_vector();
  } else if (!take_bit(30)) {
    decode_scalar();
  } else {
    decode_long_encoding();
  }
  if ((bits_ & ~used_) != 0) out_.stray_bits = true;
  return problem_;
}

Result<Instruction> decode(std::span<const std::byte> code, u32 offset, Dialect dialect) {
  Result<Instruction> result;
  if (offset % 4 != 0 || code.size() < u64{offset} + 4) [[unlikely]] {
    result = tl::unexpected(error_at(
        offset, offset % 4 != 0         ? "an instruction must start at a multiple of four bytes"
                : offset >= code.size() ? "execution runs past the end of the code"
                                        : "the code ends in the middle of an instruction"));
    return result;
  }
  result->offset = offset;
  const auto problem = Decoding(code.subspan(offset), dialect, *result).run();
  if (problem != Decoding::Problem::None) [[unlikely]] {
    result = tl::unexpected(decoding_error(problem, *result, code.subspan(offset), dialect.arch));
  }
  return result;
}

}  // namespace relane::isa
