// The limits of LLVM 19's assembler, found by comparing with it: see tests/isa/round_trip_test.cpp.

#include "isa/assemblable.hpp"

#include <algorithm>
#include <bit>

#include "isa/opcode_numbers.hpp"
#include "isa/operand_numbers.hpp"

namespace relane::isa {
namespace {

template <typename Test>
bool any_source(const Instruction& in, Test test) {
  return std::any_of(in.src.begin(), in.src.end(), test);
}

bool has_modifier(const Operand& operand) { return operand.neg || operand.abs || operand.neg_hi; }

/// Whether the assembler would choose an inline constant for the literal, or refuse its value.
bool literal_would_change(const Instruction& in, const Operand& operand) {
  const bool half = is_16_bit(operand.type);
  if (half && in.literal > 0xffff) return true;
  const u32 width = half ? 16 : 32;
  Operand inline_one = operand;
  for (u32 number = kInlineZero; number <= kInlineInverseTwoPi - (in.gfx10 ? 0 : 1); ++number) {
    if (number == kInlineMinusSixteen + 1) number = kFirstInlineFloat;
    inline_one.index = static_cast<u8>(number);
    const u64 bits = in.constant(inline_one);
    if ((operand.size > 1 ? bits : bits & low_mask(width)) == in.literal) return true;
  }
  return false;
}

bool has_awkward_constant(const Instruction& in) {
  if (in.encoding == Encoding::Sopk) return false;
  const OpcodeInfo& info = in.info();
  for (u32 i = 0; i < in.src.size(); ++i) {
    const Operand& source = in.src[i];
    const bool implied = (i == 1 && info.has(kLiteralSrc1)) || (i == 2 && info.has(kLiteralSrc2));
    if (implied && is_16_bit(source.type) && in.literal > 0xffff) return true;
    if (source.is_literal() && !implied && literal_would_change(in, source)) return true;
  }
  return false;
}

/// A vector instruction reads only so many different scalars.
bool exceeds_constant_bus(const Instruction& in) {
  const auto on_bus = [](const Operand& o) {
    return o.present() && !o.is_vgpr() && o.kind != OperandKind::Null &&
           o.kind != OperandKind::LdsDirect && (!o.is_constant() || o.is_literal());
  };
  u32 count = in.info().has(kReadsM0) ? 1 : 0;
  for (auto source = in.src.begin(); source != in.src.end(); ++source) {
    const auto same = [&](const Operand& o) {
      return on_bus(o) && o.index == source->index && o.size == source->size;
    };
    if (on_bus(*source) && std::none_of(in.src.begin(), source, same)) ++count;
  }
  const bool shifts_64 = in.opcode == Opcode::v_lshlrev_b64 || in.opcode == Opcode::v_lshrrev_b64 ||
                         in.opcode == Opcode::v_ashrrev_i64;
  return count > (in.gfx10 && !shifts_64 ? 2 : 1);
}

bool takes_vector(const Instruction& in) {
  if (exceeds_constant_bus(in)) return false;
  if (any_source(in, [](const Operand& o) { return o.kind == OperandKind::LdsDirect; }))
    return false;
  const bool selects = in.opcode == Opcode::v_cndmask_b32;
  if (any_source(in, [&](const Operand& o) {
        return is_float(o.type) || selects ? o.sext : has_modifier(o) && !is_packed(o.type);
      })) {
    return false;
  }
  return true;
}

}  // namespace

bool is_assemblable(const Instruction& instruction, Arch arch) {
  if (instruction.stray_bits || has_awkward_constant(instruction)) return false;
  if (instruction.encoding >= Encoding::Vop2 && instruction.encoding <= Encoding::Vintrp) {
    return takes_vector(instruction);
  }
  return arch != Arch::Ps4Pro;
}

}  // namespace relane::isa
