#include "lift/alu/alu.hpp"
#include "lift/families.hpp"

namespace relane::lift {
namespace {

[[gnu::always_inline]] inline ir::Value result_of(Operands& operands) {
  const isa::OpcodeInfo& info = operands.instruction.info();
  if (!isa::is_float(info.dst) && !isa::is_float(info.src[0])) {
    if (const ir::Value result = integer_result(operands)) return result;
    return media_result(operands);
  }
  if (Operands::is_narrow(info.dst)) {
    if (const ir::Value result = halves_result(operands)) return result;
  }
  if (const ir::Value result = float_result(operands)) return result;
  if (const ir::Value result = conversion_result(operands)) return result;
  if (const ir::Value result = transcendental_result(operands)) return result;
  return division_result(operands);
}

[[gnu::always_inline]] inline ir::Value result_in_any_mode(Operands& operands) {
  const ir::Value first = result_of(operands);
  return operands.context.modes.select(first, [&] { return result_of(operands); });
}

bool counts_lanes_below(const isa::Instruction& instruction) {
  return instruction.opcode == isa::Opcode::v_mbcnt_lo_u32_b32 ||
         instruction.opcode == isa::Opcode::v_mbcnt_hi_u32_b32;
}

}  // namespace

[[gnu::noinline]] void lift_plain_alu(Context& context, const isa::Instruction& instruction) {
  if (counts_lanes_below(instruction)) return lift_count_below(context, instruction);
  Operands operands(context, instruction);
  const ir::Value result = result_in_any_mode(operands);
  if (!result) return context.refuse("this operation is not translated");
  context.set_vector(instruction.dst.index, result);
  if (operands.carry_out) context.write_mask(instruction.sdst, operands.carry_out);
}

void lift_vector_alu(Context& context, const isa::Instruction& instruction) {
  if (counts_lanes_below(instruction)) return lift_count_below(context, instruction);
  ir::Builder& b = context.b;
  context.begin_lanes();
  Operands operands(context, instruction);
  ir::Value result = result_in_any_mode(operands);
  if (!result) return context.refuse("this operation is not translated");

  if (isa::is_packed(instruction.dst.type)) {
    operands.high_half = true;
    const ir::Value half = b.constant(16);
    result = b.op(ir::Op::Insert, result, result_in_any_mode(operands), half, half);
  }
  if (instruction.dst.size > 2) {
    for (u32 i = 0; i < instruction.dst.size; ++i) {
      context.write(instruction.dst, b.component(result, i), i);
    }
  } else {
    operands.write(result);
  }
  if (operands.carry_out) context.write_mask(instruction.sdst, operands.carry_out);
  context.end_lanes();
}

}  // namespace relane::lift
