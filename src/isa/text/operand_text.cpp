#include "isa/text/operand_text.hpp"

#include <fmt/core.h>

#include "isa/operand_numbers.hpp"

namespace relane::isa {
namespace {

std::string tuple_text(std::string_view prefix, u32 first, u32 size) {
  if (size == 1) return fmt::format("{}{}", prefix, first);
  return fmt::format("{}[{}:{}]", prefix, first, first + size - 1);
}

std::string pair_text(std::string_view name, const Operand& operand) {
  if (operand.size > 1) return std::string(name);
  return fmt::format("{}_{}", name, operand.index % 2 == 0 ? "lo" : "hi");
}

std::string scalar_text(const Operand& operand, bool gfx10) {
  const u32 index = operand.index;
  const u32 first_ttmp = gfx10 ? kFirstTrapRegister : kFirstTrapRegister + 4;
  if (index < (gfx10 ? kVccLo : kFlatScratchLo)) return tuple_text("s", index, operand.size);
  if (index < kVccLo) return pair_text("flat_scratch", operand);
  if (index < kFirstTrapRegister) return pair_text("vcc", operand);
  if (index < first_ttmp) return pair_text(index < kFirstTrapRegister + 2 ? "tba" : "tma", operand);
  if (index < kM0) return tuple_text("ttmp", index - first_ttmp, operand.size);
  return index == kM0 ? "m0" : pair_text("exec", operand);
}

std::string constant_text(const Instruction& instruction, const Operand& operand) {
  constexpr std::array<std::string_view, 9> kFloats{"0.5",  "-0.5", "1.0",  "-1.0",      "2.0",
                                                    "-2.0", "4.0",  "-4.0", "0.15915494"};
  if (operand.is_literal()) return fmt::format("{:#x}", instruction.literal);
  if (operand.index < kFirstInlineFloat) return std::to_string(inline_integer(operand.index));
  if (operand.index == kInlineInverseTwoPi && operand.size > 1) return "0.15915494309189532";
  return std::string(kFloats[operand.index - kFirstInlineFloat]);
}

std::string bare_text(const Instruction& instruction, const Operand& operand) {
  switch (operand.kind) {
    case OperandKind::None: break;
    case OperandKind::Sgpr: return scalar_text(operand, has_gfx10_syntax(instruction));
    case OperandKind::Vgpr: return tuple_text("v", operand.index, operand.size);
    case OperandKind::Constant: return constant_text(instruction, operand);
    case OperandKind::Null: return "null";
    case OperandKind::Scc: return "src_scc";
    case OperandKind::VccZero: return "src_vccz";
    case OperandKind::ExecZero: return "src_execz";
    case OperandKind::SharedBase: return "src_shared_base";
    case OperandKind::SharedLimit: return "src_shared_limit";
    case OperandKind::PrivateBase: return "src_private_base";
    case OperandKind::PrivateLimit: return "src_private_limit";
    case OperandKind::PopsExitingWaveId: return "src_pops_exiting_wave_id";
    case OperandKind::LdsDirect: return "src_lds_direct";
  }
  return "off";
}

}  // namespace

std::string operand_text(const Instruction& instruction, const Operand& operand) {
  std::string text = bare_text(instruction, operand);
  if (operand.sext) text = fmt::format("sext({})", text);
  if (operand.abs) text = fmt::format("|{}|", text);
  if (!operand.neg) return text;
  // A minus sign would become part of a number.
  return operand.is_constant() && !operand.abs ? fmt::format("neg({})", text) : "-" + text;
}

}  // namespace relane::isa
