#include "isa/instruction.hpp"

#include "isa/operand_numbers.hpp"

namespace relane::isa {
namespace {

struct InlineFloat {
  u16 f16;
  u32 f32;
  u64 f64;
};

constexpr std::array<InlineFloat, 9> kInlineFloats{{
    {0x3800, 0x3f000000, 0x3fe0000000000000},  // 0.5
    {0xb800, 0xbf000000, 0xbfe0000000000000},
    {0x3c00, 0x3f800000, 0x3ff0000000000000},  // 1
    {0xbc00, 0xbf800000, 0xbff0000000000000},
    {0x4000, 0x40000000, 0x4000000000000000},  // 2
    {0xc000, 0xc0000000, 0xc000000000000000},
    {0x4400, 0x40800000, 0x4010000000000000},  // 4
    {0xc400, 0xc0800000, 0xc010000000000000},
    {0x3118, 0x3e22f983, 0x3fc45f306dc9c882},  // 1 / 2 pi
}};

}  // namespace

u64 Instruction::other_constant(const Operand& operand) const {
  const bool wide = operand.size >= 2;
  if (operand.index == Operand::kLiteral) {
    if (operand.type == Type::F64) return u64{literal} << 32;
    if (operand.type == Type::I64) return static_cast<u64>(i64{static_cast<i32>(literal)});
    return literal;
  }
  if (operand.index < kFirstInlineFloat) {
    const i64 value = inline_integer(operand.index);
    return wide ? static_cast<u64>(value) : static_cast<u32>(value);
  }
  const InlineFloat& value = kInlineFloats[operand.index - kFirstInlineFloat];
  if (wide) return value.f64;
  const bool half =
      operand.type == Type::F16 || operand.type == Type::PkF16 || opcode == Opcode::v_ldexp_f16;
  return half ? value.f16 : value.f32;
}

// A reversed integer operation swaps its sources before DPP takes the first. A float one negates.
u32 Instruction::moved_source() const {
  switch (opcode) {
    case Opcode::v_subrev_nc_u32:
    case Opcode::v_subrev_co_u32:
    case Opcode::v_subrev_co_ci_u32:
    case Opcode::v_lshlrev_b32:
    case Opcode::v_lshrrev_b32:
    case Opcode::v_ashrrev_i32: return 1;
    default: return 0;
  }
}

}  // namespace relane::isa
