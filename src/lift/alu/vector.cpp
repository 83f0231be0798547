#include "lift/alu/alu.hpp"

namespace relane::lift {
namespace {

[[gnu::always_inline]] inline ir::Value result_of(Operands& operands) {
  const isa::OpcodeInfo& info = operands.instruction.info();
  if (!isa::is_float(info.dst) && !isa::is_float(info.src[0])) {
    if (const ir::Value result = integer_result(operands)) return result;
    return media_result(operands);
  }
  if (const ir::Value result = float_result(operands)) return result;
  if (const ir::Value result = conversion_result(operands)) return result;
  if (const ir::Value result = transcendental_result(operands)) return result;
  return division_result(operands);
}

}  // namespace

void lift_vector_alu(Context& context, const isa::Instruction& instruction) {
  ir::Builder& b = context.b;
  context.begin_lanes();
  Operands operands(context, instruction);
  const auto lift_result = [&] {
    return context.modes.select([&] { return result_of(operands); });
  };
  ir::Value result = lift_result();
  if (!result) return context.refuse("this operation is not translated");

  if (isa::is_packed(instruction.dst.type)) {
    operands.high_half = true;
    const ir::Value half = b.constant(16);
    result = b.op(ir::Op::Insert, result, lift_result(), half, half);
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
